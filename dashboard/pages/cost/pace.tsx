import type { VNode } from "preact";
import type { Pace } from "../../../proto/gen/tma1/v1/usage_pb.ts";
import { cost } from "../../kit/format.ts";
import { Facts } from "../../kit/marks.tsx";
import { DataPanel } from "../../kit/panel.tsx";
import { now } from "../../state/clock.ts";
import { choices, filter } from "../../state/filter.ts";
import { sumOf } from "../../state/use_bucketed.ts";
import { type Data, useData } from "../../state/use_data.ts";
import { project, projectionEdges } from "./projection.ts";
import { t } from "./strings.ts";
import { usageApi } from "./use_usage.ts";

export function PacePanel({ pace }: { pace: Data<Pace> }): VNode {
  const until = now.value;
  const edges = projectionEdges(until);
  const projection = useData(async (request, options) => {
    const { rows } = await usageApi.getUsage(request, options);
    return project(until, choices.value?.earliest ?? until, (edge) => {
      const later = rows.filter(({ bucket = 0 }) => edges[bucket]! >= edge);
      return later.length === 0 ? 0 : sumOf(later, ({ usage }) => usage!.costUsd);
    });
  }, { filter: { ...filter.value, since: edges[0], until }, edges });

  return (
    <DataPanel title={t.pace} note={t.anyPeriod} span={4} data={projection} height={228}>
      {({ today, month, perDay, monthEnd }) => (
        <div class="stack figures">
          <Facts
            facts={[
              [t.lastHour, cost(pace.value?.lastHour?.costUsd)],
              [t.today, cost(today)],
              [t.thisMonth, cost(month)],
            ]}
          />
          <h3>{t.atThisPace}</h3>
          <Facts
            facts={[[t.perDay, cost(perDay)], [t.perWeek, cost(perDay && perDay * 7)], [t.monthEnd, cost(monthEnd)]]}
          />
        </div>
      )}
    </DataPanel>
  );
}
