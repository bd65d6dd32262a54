import { cellText } from "../../../shared/cell_text.ts";

const MAX_SERIES = 8;
const MAX_BARS = 50;

export interface Rows {
  columns: readonly { name: string; type: string }[];
  rows: unknown[][];
}

/** `cut` is true if something did not fit. */
type Charted =
  | { figure: string; bars: { label: string; value: number | undefined }[]; cut: boolean }
  | { xs: number[]; series: { label: string; values: (number | undefined)[] }[]; cut: boolean };

export function isNumeric(type: string): boolean {
  return /^(?:U?Int|Float|Decimal)/.test(type);
}

/** Lines over the first column of times, split by the columns of text. Without times, bars of the first figure. */
export function chartOf({ columns, rows }: Rows): Charted | undefined {
  const placesOf = (test: (type: string) => boolean): number[] =>
    columns.flatMap(({ type }, at) => test(type) ? at : []);
  const [time] = placesOf((type) => /^(?:Timestamp|Date)/.test(type));
  const texts = placesOf((type) => type === "String" || type === "Boolean");
  const figures = placesOf(isNumeric);
  const figureIn = (row: unknown[], at: number): number | undefined =>
    row[at] !== null && Number.isFinite(Number(row[at])) ? Number(row[at]) : undefined;

  if (time === undefined) {
    const name = texts[0] ?? figures.shift();
    const [figure] = figures;
    if (name === undefined || figure === undefined) return undefined;
    const bars = rows.slice(0, MAX_BARS).map((row) => ({
      label: cellText(row[name]) || "NULL",
      value: figureIn(row, figure),
    }));
    return { figure: columns[figure]!.name, bars, cut: rows.length > bars.length || figures.length > 1 };
  }

  const lines = new Map<string, Map<number, number | undefined>>();
  let cut = false;
  for (const row of rows) {
    const x = Date.parse(String(row[time]));
    for (const figure of Number.isNaN(x) ? [] : figures) {
      const parts = texts.map((at) => cellText(row[at]) || "NULL");
      const label = (figures.length > 1 || parts.length === 0 ? [...parts, columns[figure]!.name] : parts).join(" · ");
      if (!lines.has(label) && lines.size < MAX_SERIES) lines.set(label, new Map());
      const line = lines.get(label);
      if (!line || line.has(x)) cut = true;
      else line.set(x, figureIn(row, figure));
    }
  }
  if (lines.size === 0) return undefined;
  const xs = [...new Set([...lines.values()].flatMap((line) => [...line.keys()]))].sort((a, b) => a - b);
  return { xs, series: [...lines].map(([label, line]) => ({ label, values: xs.map((x) => line.get(x)) })), cut };
}
