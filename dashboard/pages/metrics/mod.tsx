import "./metrics.css";
import type { VNode } from "preact";
import { type MetricInfo, TelemetryService } from "../../../proto/gen/tma1/v1/telemetry_pb.ts";
import { SearchField } from "../../kit/controls.tsx";
import { Empty, Loaded, NothingMatches } from "../../kit/states.tsx";
import { api } from "../../state/api.ts";
import { filter } from "../../state/filter.ts";
import { hrefWith, route } from "../../state/route.ts";
import { useData } from "../../state/use_data.ts";
import { MetricView } from "./metric.tsx";
import { t } from "./strings.ts";

export default function Metrics(): VNode {
  const data = useData(api(TelemetryService).listMetrics, { filter: filter.value });
  const empty = (
    <>
      <NothingMatches />
      {t.whereFrom}
    </>
  );
  return (
    <Loaded data={data} height={400} isEmpty={({ metrics }) => metrics.length === 0} empty={empty}>
      {({ metrics }) => {
        const name = route.value.params.metric ?? metrics[0]!.name;
        return (
          <div class="metrics">
            <Picker metrics={metrics} chosen={name} />
            <MetricView key={name} name={name} />
          </div>
        );
      }}
    </Loaded>
  );
}

function Picker({ metrics, chosen }: { metrics: MetricInfo[]; chosen: string }): VNode {
  const words = (route.value.params.q ?? "").toLowerCase().split(/\s+/);
  const shown = metrics.filter(({ name, description }) =>
    words.every((word) => `${name} ${description}`.toLowerCase().includes(word))
  );
  return (
    <section class="panel metric-picker" aria-label={t.metrics}>
      <SearchField label={t.search} param="q" />
      <div>
        {shown.map(({ name }) => (
          <a
            key={name}
            class="cut"
            href={hrefWith({ metric: name, by: undefined })}
            aria-current={name === chosen}
            title={name}
          >
            {name}
          </a>
        ))}
        {shown.length === 0 && <Empty>{t.noMatches}</Empty>}
      </div>
    </section>
  );
}
