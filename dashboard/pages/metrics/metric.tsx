import type { VNode } from "preact";
import {
  type MetricChart,
  type MetricInfo,
  type MetricSeries,
  TelemetryService,
} from "../../../proto/gen/tma1/v1/telemetry_pb.ts";
import { Swatch } from "../../kit/agent.tsx";
import { TimeChart } from "../../kit/chart/chart.tsx";
import { NEUTRAL, seriesColor } from "../../kit/colors.ts";
import { Select, Tabs } from "../../kit/controls.tsx";
import { bytes, compact, compactCost, cost, count, duration, type Format } from "../../kit/format.ts";
import { Badge } from "../../kit/marks.tsx";
import { DataPanel, Panel } from "../../kit/panel.tsx";
import { NothingMatches } from "../../kit/states.tsx";
import { numberColumn, Table } from "../../kit/table.tsx";
import { api } from "../../state/api.ts";
import { route, setParams } from "../../state/route.ts";
import { useBucketed } from "../../state/use_bucketed.ts";
import { t } from "./strings.ts";

type Statistic = "increase" | "level" | "mean" | "max" | "min" | "count" | "sum" | "p50" | "p95";

/** These add up over time and over series, so they are drawn as stacked bars. */
const ADDITIVE = ["increase", "count", "sum"];
const MS_PER_UNIT = new Map([["ns", 1e-6], ["us", 1e-3], ["ms", 1], ["s", 1000], ["min", 60_000], ["h", 3_600_000]]);

export function MetricView({ name }: { name: string }): VNode {
  const { stat = "", by = "" } = route.value.params;
  const data = useBucketed(api(TelemetryService).getMetricChart, { name, statistic: stat, splitBy: by });
  const chart = data.value?.metric && data.value;
  const statistic = chart?.statistic as Statistic;
  const [format, formatY] = formatsOf(statistic === "count" ? "" : chart?.metric?.unit);
  const series = chart?.series.map((one, at) => ({
    label: labelOf(one, chart.splitBy),
    color: one.rest ? NEUTRAL : seriesColor(at),
    values: one.values.map((value) => Number.isFinite(value) ? value : undefined),
    overall: one.overall,
  })) ?? [];
  // Stacked bars cannot show a fall.
  const stacks = ADDITIVE.includes(statistic) && !series.some(({ values }) => values.some((value = 0) => value < 0));
  return (
    <div class="stack">
      <DataPanel
        title={name}
        note={chart && <Kind metric={chart.metric!} />}
        actions={chart && <Controls chart={chart} by={by} />}
        data={data}
        height={360}
        isEmpty={({ series }) => series.length === 0}
        empty={<NothingMatches />}
      >
        {({ edges, metric }) => (
          <div class="stack">
            {metric!.description && <p class="neutral">{metric!.description}</p>}
            <TimeChart
              kind={stacks ? "bars" : "lines"}
              label={name}
              edges={edges}
              series={series}
              format={format}
              formatY={formatY}
              height={300}
            />
            <p class="note">{about(metric!)} {statistic.startsWith("p") && t.estimated}</p>
          </div>
        )}
      </DataPanel>
      {series.length > 0 && (
        <Panel title={t.wholePeriod}>
          <Table<(typeof series)[number]>
            label={t.series}
            rows={series}
            columns={[
              {
                label: chart!.splitBy || t.series,
                cell: ({ label, color }) => (
                  <span title={label}>
                    <Swatch color={color} />&ensp;{label}
                  </span>
                ),
                grow: true,
              },
              numberColumn(t[statistic], ({ overall }) => overall, format),
            ]}
          />
        </Panel>
      )}
    </div>
  );
}

function Controls({ chart: { statistics, statistic, labels }, by }: { chart: MetricChart; by: string }): VNode {
  const splits = [...new Set(["", ...labels, by])].map((label) =>
    [label, label ? t.by({ label }) : t.noSplit] as const
  );
  return (
    <>
      {statistics.length > 1 && (
        <Tabs
          small
          label={t.statistic}
          param="stat"
          value={statistic}
          options={statistics.map((one) => [one, t[one as Statistic]])}
        />
      )}
      {splits.length > 1 && (
        <Select
          label={t.splitBy}
          value={by}
          active={!!by}
          options={splits}
          onChange={(by) => setParams({ by })}
        />
      )}
    </>
  );
}

function Kind({ metric: { metricType, monotonic, temporality, unit } }: { metric: MetricInfo }): VNode {
  const kind = metricType === "sum"
    ? monotonic ? t.counter : t.upDown
    : metricType === "gauge" || metricType === "summary"
    ? t[metricType]
    : t.histogram;
  return (
    <span class="row">
      <Badge>{kind}</Badge>
      {(temporality === "delta" || temporality === "cumulative") && <Badge>{t[temporality]}</Badge>}
      {unit && unit !== "1" && <Badge>{unit.replace(/[{}]/g, "")}</Badge>}
    </span>
  );
}

function about({ metricType, monotonic, temporality }: MetricInfo): string {
  if (metricType === "gauge") return t.aboutGauge;
  if (temporality === "delta") return t.aboutDelta;
  return metricType === "sum" && !monotonic ? t.aboutLevel : t.aboutCumulative;
}

function labelOf({ label, rest }: MetricSeries, splitBy: string): string {
  return rest ? t.rest : label || (splitBy ? t.unset : t.all);
}

/** For a figure, and for the axis. */
function formatsOf(unit = ""): [Format, Format] {
  const signed = (format: Format): [Format, Format] => {
    const withSign: Format = (value = NaN) =>
      value < 0 ? `−${format(-value)}` : format(Number.isNaN(value) ? undefined : value);
    return [withSign, withSign];
  };
  const ms = MS_PER_UNIT.get(unit);
  if (ms) return signed((value) => duration(value && value * ms));
  if (unit === "By") return signed(bytes);
  return unit === "USD"
    ? [cost, compactCost]
    : [(value = NaN) => (Math.abs(value) >= 100 ? count : compact)(value), compact];
}
