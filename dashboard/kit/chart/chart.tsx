import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";
import { DAY } from "../../state/period.ts";
import { isDark, language } from "../../state/preferences.ts";
import { setParams } from "../../state/route.ts";
import { Swatch } from "../agent.tsx";
import { seriesColor } from "../colors.ts";
import { clock, day, dayAndClock, type Format, fullTime, weekday } from "../format.ts";
import { pixels } from "../pixels.ts";
import { t } from "../strings.ts";
import { drawPlot, type Plot, type Series } from "./plot.ts";

interface ChartProps extends Pick<Plot, "kind" | "xs" | "formatX" | "onSelect"> {
  /** For screen readers. */
  label: string;
  series: readonly (Omit<Series, "color"> & { color?: string })[];
  format: Format;
  /** For the axis, where `format` is too long. */
  formatY?: Format;
  /** The tooltip's heading. */
  titleOf?(index: number): string;
  height?: number;
}

/** Lines or stacked bars over rising `xs`, which are times unless there is a `formatX`. Arrow keys read the values. */
export function Chart(props: ChartProps): VNode {
  const { label, kind, xs, format, formatX, formatY = format, height = 200 } = props;
  const { titleOf = (index: number) => (formatX ?? fullTime)(xs[index]) } = props;
  const element = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const [only, setOnly] = useState<string>();
  const [cursor, setCursor] = useState<{ index?: number; left: number }>({ left: 0 });
  const all = props.series.map((one, at) => ({ ...one, color: one.color ?? seriesColor(at) }));
  const isolated = all.filter(({ label }) => label === only);
  const series = isolated.length > 0 ? isolated : all;
  // A refresh that brings the same figures leaves the drawing, and the cursor on it, alone.
  const content = useMemo(() => JSON.stringify([xs, all]), [xs, props.series]);

  useLayoutEffect(() => {
    const onCursor: Plot["onCursor"] = (index, left) => setCursor({ index, left });
    const host = element.current!;
    const drawn = plot.current = drawPlot(host, { ...props, series, formatY, height, onCursor });
    const resizes = new ResizeObserver(() => drawn.setSize({ width: host.clientWidth, height }));
    resizes.observe(host);
    return () => {
      resizes.disconnect();
      drawn.destroy();
    };
  }, [kind, height, content, only, isDark.value, language.value]);

  function onKeyDown({ key }: KeyboardEvent): void {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    const x = xs[cursor.index === undefined ? xs.length - 1 : cursor.index + (key === "ArrowLeft" ? -1 : 1)];
    if (x !== undefined) plot.current!.setCursor({ left: plot.current!.valToPos(x, "x"), top: 0 });
  }

  const { index, left } = cursor;
  const readings = series.map((one) => ({ ...one, value: one.values[index ?? -1] }))
    .filter(({ value }) => kind === "bars" ? value : value !== undefined);
  const width = element.current?.clientWidth ?? 0;
  return (
    <div class="chart">
      <div
        ref={element}
        class="plot"
        style={pixels({ height })}
        role="img"
        aria-label={label}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onBlur={() => setCursor({ left })}
      />
      {index !== undefined && (
        <div
          class="tooltip"
          role="status"
          style={pixels(left > width / 2 ? { right: width - left + 12 } : { left: left + 12 })}
        >
          <strong>{titleOf(index)}</strong>
          {readings.map(({ label, color, value }) => (
            <p key={label}>
              <Swatch color={color} /> <span class="cut">{label}</span> <b>{format(value)}</b>
            </p>
          ))}
          {kind === "bars" && readings.length !== 1 && (
            <p>
              {t.total} <b>{format(readings.reduce((sum, { value = 0 }) => sum + value, 0))}</b>
            </p>
          )}
        </div>
      )}
      {all.length > 1 && (
        <div class="legend">
          {all.map(({ label, color }) => (
            <button
              key={label}
              type="button"
              aria-pressed={label === only}
              onClick={() => setOnly(label === only ? undefined : label)}
            >
              <Swatch color={color} /> <span class="cut">{label}</span>
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

/** A chart with one value for each bucket between `edges` (see `bucketEdges`). Dragging across it narrows the period. */
export function TimeChart(
  { edges, ...props }: Omit<ChartProps, "xs" | "formatX"> & { edges: readonly number[] },
): VNode {
  function titleOf(index: number): string {
    const [since, until] = [edges[index]!, edges[index + 1]!];
    if (until - since < DAY / 2) return `${dayAndClock(since)} – ${clock(until)}`;
    return until - since < 2 * DAY ? `${weekday(since)} ${day(since)}` : `${day(since)} – ${day(until - 1)}`;
  }
  const zoom = (first: number, last: number): void => setParams({ from: edges[first], to: edges[last + 1] });
  return <Chart {...props} xs={edges.slice(0, -1)} titleOf={titleOf} onSelect={zoom} />;
}
