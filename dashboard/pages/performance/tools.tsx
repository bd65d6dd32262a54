import type { VNode } from "preact";
import {
  PerformanceService,
  type ToolFigures,
  type ToolPerformance,
} from "../../../proto/gen/tma1/v1/performance_pb.ts";
import { TimeChart } from "../../kit/chart/chart.tsx";
import { BAD, NEUTRAL, seriesColor } from "../../kit/colors.ts";
import { compact, count, duration, percent } from "../../kit/format.ts";
import { DataPanel, Grid, Panel } from "../../kit/panel.tsx";
import { Stat, Stats } from "../../kit/stat.tsx";
import { Loaded, NothingMatches } from "../../kit/states.tsx";
import { api } from "../../state/api.ts";
import { filter } from "../../state/filter.ts";
import { type Bucketed, perBucket, useBucketed } from "../../state/use_bucketed.ts";
import { useData } from "../../state/use_data.ts";
import { t } from "./strings.ts";
import { Failures, PermissionTable, Slowest, ToolTable } from "./tool_tables.tsx";

export function Tools(): VNode {
  const { getToolPerformance, getPermissionWaits } = api(PerformanceService);
  const data = useBucketed(getToolPerformance, {});
  const waits = useData(getPermissionWaits, { filter: filter.value });
  return (
    <Loaded data={data} height={480} isEmpty={({ totals }) => totals!.calls === 0} empty={<NothingMatches />}>
      {(report) => (
        <>
          <Totals {...report.totals!} />
          <Grid>
            <Panel title={t.callsOverTime}>
              <Calls {...report} />
            </Panel>
            <Panel title={t.byTool}>
              <ToolTable tools={report.tools} />
            </Panel>
            <Panel title={t.failures}>
              <Failures runs={report.failures} />
            </Panel>
            <Panel title={t.slowest} span={6}>
              <Slowest runs={report.slowest} />
            </Panel>
            <DataPanel
              title={t.permissions}
              span={6}
              data={waits}
              isEmpty={({ tools }) => tools.length === 0}
              empty={t.noPermissions}
            >
              {({ tools }) => <PermissionTable waits={tools} />}
            </DataPanel>
          </Grid>
        </>
      )}
    </Loaded>
  );
}

function Totals({ calls, failed, stopped, p50Ms, p95Ms, totalMs }: ToolFigures): VNode {
  return (
    <Stats>
      <Stat label={t.toolCalls} value={calls} format={count} />
      <Stat label={t.failureRate} value={failed / calls} format={percent} note={t.failedCount({ count: failed })} />
      <Stat label={t.stopped} value={stopped} format={count} />
      <Stat label={t.medianDuration} value={p50Ms} format={duration} note={t.p95({ value: duration(p95Ms) })} />
      <Stat label={t.totalTime} value={totalMs} format={duration} />
    </Stats>
  );
}

function Calls({ edges, buckets }: Bucketed<ToolPerformance>): VNode {
  const series = [
    { label: t.failed, color: BAD, values: perBucket(edges, buckets, ({ failed }) => failed) },
    { label: t.stopped, color: NEUTRAL, values: perBucket(edges, buckets, ({ stopped }) => stopped) },
    {
      label: t.otherCalls,
      color: seriesColor(0),
      values: perBucket(edges, buckets, ({ calls, failed, stopped }) => calls - failed - stopped),
    },
  ];
  return (
    <TimeChart
      kind="bars"
      label={t.callsOverTime}
      edges={edges}
      series={series}
      format={count}
      formatY={compact}
      height={170}
    />
  );
}
