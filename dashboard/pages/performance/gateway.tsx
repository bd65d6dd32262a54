import type { VNode } from "preact";
import {
  type Gateway,
  type GatewayChannel,
  type GatewayLane,
  PerformanceService,
} from "../../../proto/gen/tma1/v1/performance_pb.ts";
import { compact, cost, count, duration, percent } from "../../kit/format.ts";
import { Grid, Panel } from "../../kit/panel.tsx";
import { Ranking } from "../../kit/ranking.tsx";
import { Stat, Stats } from "../../kit/stat.tsx";
import { Loaded } from "../../kit/states.tsx";
import { type Column, numberColumn, Table } from "../../kit/table.tsx";
import { api } from "../../state/api.ts";
import { filter } from "../../state/filter.ts";
import { sumOf } from "../../state/use_bucketed.ts";
import { useData } from "../../state/use_data.ts";
import { t } from "./strings.ts";

export function GatewayView(): VNode {
  const data = useData(api(PerformanceService).getGateway, { filter: filter.value });
  return (
    <Loaded
      data={data}
      height={320}
      isEmpty={({ channels, lanes }) => channels.length + lanes.length === 0}
      empty={t.noGateway}
    >
      {(gateway) => <Figures {...gateway} />}
    </Loaded>
  );
}

function Figures({ channels, lanes, outcomes, sessionStates, stuckSessions, webhookErrors }: Gateway): VNode {
  const processed = sumOf(channels, ({ processed }) => processed) ?? 0;
  const failed = sumOf(channels, ({ failed }) => failed) ?? 0;
  const channelColumns: Column<GatewayChannel>[] = [
    { label: t.channel, cell: ({ name }) => name, grow: true },
    numberColumn(t.queued, ({ queued }) => queued, count, { minor: true }),
    numberColumn(t.processed, ({ processed }) => processed, count),
    numberColumn(t.failed, ({ failed }) => failed, count),
    numberColumn(t.meanTime, ({ meanMs }) => meanMs, duration, { minor: true }),
    numberColumn(t.tokens, ({ tokens }) => tokens, compact, { minor: true }),
    numberColumn(t.reportedCost, ({ reportedCostUsd }) => reportedCostUsd, cost, { minor: true }),
  ];
  const laneColumns: Column<GatewayLane>[] = [
    { label: t.lane, cell: ({ name }) => name, grow: true },
    numberColumn(t.jobs, ({ jobs }) => jobs, count),
    numberColumn(t.meanWait, ({ meanWaitMs }) => meanWaitMs, duration),
    numberColumn(t.meanDepth, ({ meanDepth }) => meanDepth, compact, { minor: true }),
  ];
  return (
    <>
      <Stats>
        <Stat label={t.messages} value={processed} format={count} note={t.wholeGateway} />
        <Stat
          label={t.failureRate}
          value={failed / processed}
          format={percent}
          note={t.failedCount({ count: failed })}
        />
        <Stat label={t.stuck} value={stuckSessions} format={count} />
        <Stat label={t.webhookErrors} value={webhookErrors} format={count} />
      </Stats>
      <Grid>
        <Panel title={t.channels}>
          <Table label={t.channels} rows={channels} columns={channelColumns} limit={10} />
        </Panel>
        <Panel title={t.queues} span={6}>
          <Table label={t.queues} rows={lanes} columns={laneColumns} limit={10} />
        </Panel>
        <Tally title={t.outcomes} counts={outcomes} />
        <Tally title={t.sessionStates} counts={sessionStates} />
      </Grid>
    </>
  );
}

function Tally({ title, counts }: { title: string; counts: Record<string, number> }): VNode {
  const items = Object.entries(counts).map(([label, value]) => ({ label, value })).sort((a, b) => b.value - a.value);
  return (
    <Panel title={title} span={3}>
      <Ranking items={items} format={count} />
    </Panel>
  );
}
