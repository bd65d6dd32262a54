import type { VNode } from "preact";
import type { DearCall, Usage } from "../../../proto/gen/tma1/v1/usage_pb.ts";
import { cost, count } from "../../kit/format.ts";
import { Time } from "../../kit/marks.tsx";
import { DataPanel } from "../../kit/panel.tsx";
import { numberColumn, Table } from "../../kit/table.tsx";
import { filter } from "../../state/filter.ts";
import { sessionHref } from "../../state/route.ts";
import { useData } from "../../state/use_data.ts";
import { t } from "./strings.ts";
import { tokenColumns } from "./token_columns.ts";
import { usageApi } from "./use_usage.ts";

export function DearestCalls({ totals }: { totals?: Usage }): VNode {
  const data = useData(usageApi.listDearestCalls, { filter: filter.value });
  const average = totals?.costUsd && totals.costUsd / (totals.calls - totals.unpricedCalls);
  return (
    <DataPanel title={t.dearest} data={data} height={220} isEmpty={({ calls }) => calls.length === 0}>
      {({ calls }) => (
        <Table<DearCall>
          label={t.dearest}
          rows={calls}
          limit={8}
          href={({ sessionId, ts }) => sessionHref(sessionId, ts)}
          columns={[
            { label: t.session, cell: ({ title, sessionId }) => title ?? sessionId, grow: true },
            { label: t.when, cell: ({ ts }) => <Time at={ts} />, sortBy: ({ ts }) => ts },
            { label: t.model, cell: ({ model }) => model, minor: true },
            ...tokenColumns((call: DearCall) => call),
            numberColumn(t.timesAverage, ({ costUsd }) => average && costUsd / average, count, { minor: true }),
            numberColumn(t.cost, ({ costUsd }) => costUsd, cost),
          ]}
        />
      )}
    </DataPanel>
  );
}
