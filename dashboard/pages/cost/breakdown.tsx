import type { VNode } from "preact";
import type { UsageReport, UsageRow } from "../../../proto/gen/tma1/v1/usage_pb.ts";
import { Agent } from "../../kit/agent.tsx";
import { Tabs } from "../../kit/controls.tsx";
import { compact, cost, count, percent } from "../../kit/format.ts";
import { Share } from "../../kit/marks.tsx";
import { DataPanel } from "../../kit/panel.tsx";
import { type Column, numberColumn, Table } from "../../kit/table.tsx";
import { paramOf } from "../../state/route.ts";
import { t } from "./strings.ts";
import { tokenColumns } from "./token_columns.ts";
import { type Dimension, DIMENSIONS, linkOf, nameOf } from "./usage_rows.ts";
import { hasNoCalls, useDearest } from "./use_usage.ts";

const MOST_ROWS = 200;

export function Breakdown(): VNode {
  const by = paramOf("by", DIMENSIONS);
  const data = useDearest(by, MOST_ROWS);
  return (
    <DataPanel
      title={t.breakdown}
      note={data.value?.rows.length === MOST_ROWS && t.topRows({ count: MOST_ROWS })}
      actions={
        <Tabs small label={t.breakdown} param="by" value={by} options={DIMENSIONS.map((one) => [one, t[one]])} />
      }
      data={data}
      height={220}
      isEmpty={hasNoCalls}
    >
      {({ dimension, ...report }) => (
        <Table
          key={dimension}
          label={t.breakdown}
          rows={report.rows}
          columns={columnsOf(dimension, report)}
          href={(row) => linkOf(row, dimension)}
          limit={10}
        />
      )}
    </DataPanel>
  );
}

function columnsOf(dimension: Dimension, { totals }: UsageReport): Column<UsageRow>[] {
  const name = (row: UsageRow): string => nameOf(row, dimension);
  const agent = (row: UsageRow): VNode => <Agent source={row.agentSource ?? ""} />;
  return [
    { label: t[dimension], cell: dimension === "agent" ? agent : name, sortBy: name, grow: true },
    ...dimension === "session" ? [{ label: t.agent, cell: agent, minor: true }] : [],
    numberColumn(t.requests, (row) => row.usage!.calls, count),
    ...tokenColumns((row: UsageRow) => row.usage!),
    numberColumn(t.reasoning, (row) => row.usage!.reasoningTokens || undefined, compact, { minor: true }),
    numberColumn(t.cached, (row) => row.usage!.cacheHitRate, percent, { minor: true }),
    numberColumn(t.cost, (row) => row.usage!.costUsd, cost, {
      cell: ({ usage }) =>
        usage!.unpricedCalls && usage!.costUsd
          ? <span title={t.partial}>≥ {cost(usage!.costUsd)}</span>
          : cost(usage!.costUsd),
    }),
    {
      label: t.share,
      minor: true,
      cell: ({ usage }) => {
        const share = (usage!.costUsd ?? NaN) / totals!.costUsd!;
        return <Share share={share} />;
      },
    },
  ];
}
