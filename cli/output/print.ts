import { toCsv } from "../../shared/csv.ts";
import { formatTable, type TableColumn } from "./table.ts";
import { terminalLine, terminalText } from "./terminal_text.ts";

type Rows = readonly (readonly unknown[])[];

/** Fits a terminal's width. In a pipe or a file nothing is cut. */
export async function printTable(
  columns: readonly TableColumn[],
  rows: Rows,
  footer?: readonly unknown[],
): Promise<void> {
  const maxWidth = Deno.stdout.isTerminal() && Deno.consoleSize().columns || undefined;
  await print(await formatTable(columns, rows, { footer, maxWidth }));
}

export function printCsv(header: readonly string[], rows: Rows): Promise<void> {
  const csv = toCsv(header, rows);
  return print(Deno.stdout.isTerminal() ? terminalText(csv) : csv);
}

/** Indented for a terminal. A program gets one line, which is several times quicker to write. */
export function printJson(value: unknown): Promise<void> {
  return print(`${terminalText(JSON.stringify(value, null, Deno.stdout.isTerminal() ? 2 : undefined))}\n`);
}

export function printLines(lines: readonly string[]): Promise<void> {
  return print(lines.map((line) => `${terminalLine(line)}\n`).join(""));
}

export async function print(text: string): Promise<void> {
  const bytes = new TextEncoder().encode(text);
  try {
    for (let done = 0; done < bytes.length;) done += await Deno.stdout.write(bytes.subarray(done));
  } catch (error) {
    // The reader, such as `head`, has all that it wants.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}
