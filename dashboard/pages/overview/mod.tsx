import "./overview.css";
import type { VNode } from "preact";
import { PerformanceService } from "../../../proto/gen/tma1/v1/performance_pb.ts";
import type { UsageRow } from "../../../proto/gen/tma1/v1/usage_pb.ts";
import { TimeChart } from "../../kit/chart/chart.tsx";
import { Tabs } from "../../kit/controls.tsx";
import { compact, compactCost, cost, count } from "../../kit/format.ts";
import { DataPanel, Grid } from "../../kit/panel.tsx";
import { Ranking } from "../../kit/ranking.tsx";
import { Empty, Loaded, NothingMatches } from "../../kit/states.tsx";
import { api } from "../../state/api.ts";
import { choices, filter, filterBefore } from "../../state/filter.ts";
import { paramOf } from "../../state/route.ts";
import { useData } from "../../state/use_data.ts";
import { type Dimension, linkOf, nameOf, ranked, seriesBy } from "../cost/usage_rows.ts";
import { hasNoCalls, isBlank, useDearest, useUsageBefore, useUsageOverTime } from "../cost/use_usage.ts";
import { ImportBanner } from "../setup/import_progress.tsx";
import Setup from "../setup/mod.tsx";
import { Health } from "./health.tsx";
import { Heatmap } from "./heatmap.tsx";
import { LiveSessions } from "./live_sessions.tsx";
import { t } from "./strings.ts";
import { Totals } from "./totals.tsx";

const TOP = 5;
const SHOWN = ["cost", "tokens", "requests"] as const;
const CHARTS = {
  cost: { field: "costUsd", format: cost, formatY: compactCost },
  tokens: { field: "totalTokens", format: compact, formatY: compact },
  requests: { field: "calls", format: count, formatY: compact },
} as const;

export default function Overview(): VNode {
  return choices.value!.earliest === undefined ? <Setup /> : <Figures />;
}

function Figures(): VNode {
  const usage = useUsageOverTime("agent", "model");
  const before = useUsageBefore();
  const projects = useDearest("project", TOP, { skipTotals: true });
  const { getLatency } = api(PerformanceService);
  const latency = useData(getLatency, { filter: filter.value });
  const latencyBefore = useData(getLatency, { filter: filterBefore.value });
  const shown = paramOf("show", SHOWN);
  const { field, ...formats } = CHARTS[shown];
  const tabs = <Tabs small label={t.byAgent} param="show" value={shown} options={SHOWN.map((one) => [one, t[one]])} />;

  if (isBlank(usage)) {
    return (
      <Empty>
        <NothingMatches />
      </Empty>
    );
  }
  return (
    <>
      {usage.value?.importing && <ImportBanner />}
      <Loaded data={usage} height={130}>
        {(report) => (
          <Totals report={report} before={before} latency={latency.value} latencyBefore={latencyBefore.value} />
        )}
      </Loaded>
      <Grid>
        <DataPanel title={t.byAgent} span={8} actions={tabs} data={usage} height={228} isEmpty={hasNoCalls}>
          {(report) => (
            <TimeChart
              kind="bars"
              label={`${t[shown]}. ${t.byAgent}`}
              edges={report.edges}
              series={seriesBy(report, "agent", (usage) => usage[field])}
              {...formats}
            />
          )}
        </DataPanel>
        <Health usage={usage.value?.totals} latency={latency.value} />
        <Heatmap />
        <DataPanel title={t.models} span={4} data={usage} height={190} isEmpty={hasNoCalls}>
          {({ rows }) => <Dearest rows={rows} dimension="model" />}
        </DataPanel>
        <LiveSessions />
        <DataPanel title={t.projects} span={4} data={projects} isEmpty={({ rows }) => rows.length === 0}>
          {({ rows }) => <Dearest rows={rows} dimension="project" />}
        </DataPanel>
      </Grid>
    </>
  );
}

function Dearest({ rows, dimension }: { rows: UsageRow[]; dimension: Dimension }): VNode {
  const items = ranked(rows, dimension, ({ costUsd }) => costUsd).slice(0, TOP)
    .map(({ rows: [row], value }) => ({ label: nameOf(row, dimension), href: linkOf(row, dimension), value }));
  return <Ranking items={items} format={cost} />;
}
