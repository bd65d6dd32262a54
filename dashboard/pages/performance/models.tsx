import type { VNode } from "preact";
import {
  type CallError,
  type CallSpeed,
  type ModelPerformance,
  PerformanceService,
} from "../../../proto/gen/tma1/v1/performance_pb.ts";
import { TimeChart } from "../../kit/chart/chart.tsx";
import { BAD } from "../../kit/colors.ts";
import { compact, count, duration, type Format, percent, UNKNOWN } from "../../kit/format.ts";
import { Time } from "../../kit/marks.tsx";
import { Grid, Panel } from "../../kit/panel.tsx";
import { Stat, Stats } from "../../kit/stat.tsx";
import { Empty, Loaded, NothingMatches } from "../../kit/states.tsx";
import { type Column, numberColumn, Table } from "../../kit/table.tsx";
import { api } from "../../state/api.ts";
import { hrefWith, sessionHref } from "../../state/route.ts";
import { type Bucketed, perBucket, useBucketed } from "../../state/use_bucketed.ts";
import { errorRate } from "./rates.ts";
import { t } from "./strings.ts";

const speed: Format = (tokens) => tokens === undefined ? UNKNOWN : t.perSecond({ tokens: count(tokens) });

export function Models(): VNode {
  const data = useBucketed(api(PerformanceService).getModelPerformance, {});
  return (
    <Loaded data={data} height={480} isEmpty={({ models }) => models.length === 0} empty={<NothingMatches />}>
      {(report) => (
        <>
          <Totals {...report.totals!} />
          <Grid>
            <Charts {...report} />
            <Panel title={t.byModel}>
              <Table
                label={t.byModel}
                rows={report.models}
                columns={modelColumns()}
                limit={10}
                href={({ model }) => model && hrefWith({ model })}
              />
            </Panel>
            <Panel title={t.apiErrors}>
              <Errors errors={report.errors} />
            </Panel>
          </Grid>
        </>
      )}
    </Loaded>
  );
}

function Totals(totals: CallSpeed): VNode {
  const { p50Ms, p95Ms, ttftP50Ms, ttftP95Ms } = totals.latency!;
  return (
    <Stats>
      <Stat label={t.requests} value={totals.calls} format={count} />
      <Stat
        label={t.errorRate}
        value={errorRate(totals)}
        format={percent}
        note={t.failedCount({ count: totals.failedCalls })}
      />
      <Stat label={t.medianLatency} value={p50Ms} format={duration} note={t.p95({ value: duration(p95Ms) })} />
      <Stat label={t.firstToken} value={ttftP50Ms} format={duration} note={t.p95({ value: duration(ttftP95Ms) })} />
      <Stat label={t.speed} value={totals.tokensPerSecond} format={speed} />
    </Stats>
  );
}

function Charts({ edges, buckets }: Bucketed<ModelPerformance>): VNode {
  function lines(
    title: string,
    format: Format,
    figures: Record<string, (row: CallSpeed) => number | undefined>,
  ): VNode {
    const series = Object.entries(figures).map(([label, figure]) => ({
      label,
      values: perBucket(edges, buckets, figure),
    }));
    return (
      <Panel title={title} span={6}>
        {series[0]!.values.some(Boolean)
          ? <TimeChart kind="lines" label={title} edges={edges} series={series} format={format} height={160} />
          : <Empty>{t.needsTelemetry}</Empty>}
      </Panel>
    );
  }
  const failures = { label: t.failedRequests, color: BAD, values: perBucket(edges, buckets, (row) => row.failedCalls) };
  return (
    <>
      {lines(t.latency, duration, { [t.median]: (row) => row.latency!.p50Ms, p95: (row) => row.latency!.p95Ms })}
      {lines(t.firstToken, duration, {
        [t.median]: (row) => row.latency!.ttftP50Ms,
        p95: (row) => row.latency!.ttftP95Ms,
      })}
      {lines(t.speed, speed, { [t.speed]: (row) => row.tokensPerSecond })}
      <Panel title={t.failedRequests} span={6}>
        {failures.values.some(Boolean)
          ? (
            <TimeChart
              kind="bars"
              label={t.failedRequests}
              edges={edges}
              series={[failures]}
              format={count}
              formatY={compact}
              height={160}
            />
          )
          : <Empty>{t.noFailures}</Empty>}
      </Panel>
    </>
  );
}

function modelColumns(): Column<CallSpeed>[] {
  return [
    { label: t.model, cell: ({ model = t.unknown }) => model, sortBy: ({ model }) => model, grow: true },
    numberColumn(t.requests, ({ calls }) => calls, count),
    numberColumn(t.errorRate, errorRate, percent, { minor: true }),
    numberColumn(t.median, ({ latency }) => latency!.p50Ms, duration),
    numberColumn("p95", ({ latency }) => latency!.p95Ms, duration, { minor: true }),
    numberColumn(t.firstTokenShort, ({ latency }) => latency!.ttftP50Ms, duration, { minor: true }),
    numberColumn(t.speed, ({ tokensPerSecond }) => tokensPerSecond, speed, { minor: true }),
  ];
}

function Errors({ errors }: { errors: CallError[] }): VNode {
  if (errors.length === 0) return <Empty>{t.noFailures}</Empty>;
  const columns: Column<CallError>[] = [
    { label: t.error, cell: ({ error }) => error, grow: true },
    { label: t.model, cell: ({ model }) => model, minor: true },
    { label: t.last, cell: ({ ts }) => <Time at={ts} />, sortBy: ({ ts }) => ts },
    numberColumn(t.times, (error) => error.count, count),
  ];
  return (
    <Table
      label={t.apiErrors}
      rows={errors}
      columns={columns}
      limit={6}
      href={({ sessionId, ts }) => sessionHref(sessionId, ts)}
    />
  );
}
