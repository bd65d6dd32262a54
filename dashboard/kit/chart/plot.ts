import uPlot from "uplot";
import { DAY, startOfDay } from "../../state/period.ts";
import { clock, day, type Format } from "../format.ts";

export interface Series {
  label: string;
  /** One for each x. Where it is undefined, nothing was measured. */
  values: readonly (number | undefined)[];
  color: string;
}

export interface Plot {
  kind: "bars" | "lines";
  xs: readonly number[];
  series: readonly Series[];
  formatY: Format;
  /** Absent for a time axis. */
  formatX?: Format;
  height: number;
  onCursor(index: number | undefined, left: number): void;
  onSelect?(first: number, last: number): void;
}

/** For an axis of counts, which has no use for 0.5. */
const WHOLE_STEPS = Array.from({ length: 22 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();
const FONT = "11px Inter, system-ui, sans-serif";

/** Draws into `element`, in the text and border colours that it has now. Bars are stacked. */
export function drawPlot(element: HTMLElement, plot: Plot): uPlot {
  const { kind, xs, series, formatX, formatY, height, onSelect } = plot;
  const { color, borderTopColor } = getComputedStyle(element);
  const step = xs.length > 1 ? (xs.at(-1)! - xs[0]!) / (xs.length - 1) : 1;
  const axis = { stroke: color, font: FONT, ticks: { show: false } };
  const isWhole = series.every(({ values }) => values.every((value = 0) => Number.isInteger(value)));
  // The tallest bar of a stack is drawn first, and the others over it.
  const drawn = kind === "bars" ? stacked(series).reverse() : series;

  const options: uPlot.Options = {
    width: element.clientWidth,
    height,
    ms: 1,
    padding: [8, 16, 0, 0],
    legend: { show: false },
    cursor: {
      y: false,
      points: { show: kind === "lines" ? undefined : false },
      drag: { x: !!onSelect, setScale: false, dist: 8 },
    },
    scales: {
      x: { time: !formatX, range: [(xs[0] ?? 0) - step / 2, (xs.at(-1) ?? 0) + step / 2] },
      y: { range: (_, least, most) => [Math.min(0, least * 1.05), most > 0 ? most * 1.05 : 1] },
    },
    axes: [
      {
        ...axis,
        size: 24,
        grid: { show: false },
        space: (_plot, _axis, least, most, width) => Math.max(72, width * step / (most - least)),
        values: (_, ticks) => ticks.map((tick) => (formatX ?? timeTick(step))(tick)),
      },
      {
        ...axis,
        space: 30,
        ...isWhole && { incrs: WHOLE_STEPS },
        grid: { stroke: borderTopColor, width: 1 },
        size: (_, labels) => 16 + Math.max(24, ...(labels ?? []).map((label) => label.length * 6.5)),
        values: (_, ticks) => ticks.map((tick) => formatY(tick)),
      },
    ],
    series: [{}, ...drawn.map((one) => kind === "bars" ? barStyle(one) : lineStyle(one, drawn.length === 1))],
    hooks: {
      setCursor: [({ cursor, over }) => plot.onCursor(cursor.idx ?? undefined, over.offsetLeft + cursor.left!)],
      setSelect: [(self) => {
        const { left, width } = self.select;
        if (width > 0) onSelect?.(self.posToIdx(left), self.posToIdx(left + width));
      }],
    },
  };
  return new uPlot(options, [[...xs], ...drawn.map(({ values }) => xs.map((_, at) => values[at] ?? null))], element);
}

function timeTick(step: number): Format {
  return (time = 0) => step > DAY / 2 || time === startOfDay(time) ? day(time) : clock(time);
}

function barStyle({ color }: Series): uPlot.Series {
  return { fill: color, width: 0, points: { show: false }, paths: uPlot.paths.bars!({ size: [0.72, 40] }) };
}

function lineStyle({ color, values }: Series, alone: boolean): uPlot.Series {
  const show = values.length <= 100;
  return {
    stroke: color,
    fill: alone ? `${color}1f` : undefined,
    width: 1.5,
    spanGaps: true,
    points: { show, size: 4, fill: color },
  };
}

function stacked(series: readonly Series[]): Series[] {
  const heights: number[] = [];
  return series.map((one) => ({
    ...one,
    values: Array.from(one.values, (value, at) => value ? heights[at] = (heights[at] ?? 0) + value : undefined),
  }));
}
