import { cellText } from "./cell_text.ts";

/** A spreadsheet runs a cell that starts like this as a formula. */
const FORMULA = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/;
const NUMBER = /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/;

/** CSV in which text stays text: a would-be formula gets a leading `'`. Null is an empty field, and empty text `""`. */
export function toCsv(header: readonly string[], rows: readonly (readonly unknown[])[]): string {
  return [header, ...rows].map((row) => `${row.map(toField).join(",")}\n`).join("");
}

function toField(value: unknown): string {
  const text = cellText(value);
  const inert = FORMULA.test(text) && !NUMBER.test(text) ? `'${text}` : text;
  // Where the comma is the decimal sign, a spreadsheet splits at semicolons.
  return value === "" || /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
