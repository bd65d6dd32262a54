import { cellText } from "../../shared/cell_text.ts";
import { terminalLine } from "./terminal_text.ts";

export interface TableColumn {
  title: string;
  /** Aligned to the right, and never cut. */
  numeric?: boolean;
}

export interface TableOptions {
  /** A last row below a rule, such as the totals. */
  footer?: readonly unknown[];
  /** The widest text columns are cut to fit this. */
  maxWidth?: number;
}

const GAP = "  ";
const MIN_CUT_WIDTH = 24;
/** Padding every row to one long cell would multiply the output, so a longer cell sticks out. */
const MAX_PADDED_WIDTH = 120;

type Measure = (text: string) => number;

/** Lines up rows by their width on screen. Control characters are shown as escapes. */
export async function formatTable(
  columns: readonly TableColumn[],
  rows: readonly (readonly unknown[])[],
  { footer, maxWidth }: TableOptions = {},
): Promise<string> {
  const lines = [columns.map(({ title }) => title), ...rows, ...footer ? [footer] : []]
    .map((row) => columns.map((_, at) => terminalLine(cellText(row[at]))));
  const measure = await measureFor(lines.flat());
  const widthOf: Measure = (text) => Math.min(MAX_PADDED_WIDTH, measure(text.slice(0, 8 * MAX_PADDED_WIDTH)));
  const widths = columns.map((_, at) => lines.reduce((widest, line) => Math.max(widest, widthOf(line[at]!)), 0));
  shrink(widths, columns, maxWidth ?? Infinity);

  const [header, ...body] = lines.map((line) =>
    line.map((whole, at) => {
      const text = maxWidth === undefined ? whole : cut(whole, widths[at]!, measure);
      const padding = " ".repeat(Math.max(0, widths[at]! - widthOf(text)));
      return columns[at]!.numeric ? padding + text : text + padding;
    }).join(GAP).trimEnd()
  );
  const rule = widths.map((width) => "─".repeat(width)).join(GAP);
  if (footer) body.splice(-1, 0, rule);
  return `${[header, rule, ...body].join("\n")}\n`;
}

/** The Unicode tables take longer to load than most commands take to run, so ASCII does without. */
async function measureFor(cells: string[]): Promise<Measure> {
  return cells.some((cell) => /[^ -~]/.test(cell)) ? (await import("string-width")).default : ({ length }) => length;
}

function shrink(widths: number[], columns: readonly TableColumn[], maxWidth: number): void {
  for (let total = widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length); total > maxWidth; total--) {
    const cuttable = widths.map((width, at) => columns[at]!.numeric ? 0 : width);
    const widest = Math.max(...cuttable);
    if (widest <= MIN_CUT_WIDTH) return;
    widths[cuttable.indexOf(widest)]!--;
  }
}

function cut(text: string, width: number, measure: Measure): string {
  const start = text.slice(0, 8 * width);
  if (start === text && measure(text) <= width) return text;
  let used = 0;
  for (const { segment, index } of new Intl.Segmenter().segment(start)) {
    if ((used += measure(segment)) >= width) return `${start.slice(0, index)}…`;
  }
  return `${start}…`;
}
