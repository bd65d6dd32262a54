/** How values reach GreptimeDB. Its Postgres port prints and parses each statement again, which mangles quoted text. */
import type { Sql, SqlValue } from "../sql.ts";

export type Parameter =
  | { type: "text"; value: string | null }
  | { type: "integer"; value: number | bigint | null }
  | { type: "float"; value: number | null }
  | { type: "boolean"; value: boolean | null }
  | { type: "time"; value: Date | null };

export interface Statement {
  text: string;
  parameters: Parameter[];
}

/** The protocol counts parameters in 16 bits. */
const MAX_TEXT_PARAMETERS = 30_000;
/** Has no sign that any parser could take for the end of a literal. */
const INERT = /^[\w.:/@+=-]*$/;

/**
 * Text is bound, with a cast, since GreptimeDB plans before it has the values and can infer a type only beside a
 * column. Equal texts share a parameter, so that an expression equals its repeat in GROUP BY. Numbers are spelled out.
 */
export function bound(statement: Sql): Statement {
  const parameters: Parameter[] = [];
  const texts = new Map<string, string>();
  const text = statement.text("greptimedb", (value) => {
    if (value instanceof Date) return `$${parameters.push({ type: "time", value })}`;
    // An integer parameter beside a time column is taken in that column's unit.
    if (typeof value === "bigint") return `$${parameters.push({ type: "integer", value })}`;
    if (typeof value !== "string") return literal(value);
    if (texts.size >= MAX_TEXT_PARAMETERS && INERT.test(value)) return literal(value);
    return texts.getOrInsertComputed(value, () => `CAST($${parameters.push({ type: "text", value })} AS TEXT)`);
  });
  return { text, parameters };
}

/** For the HTTP port, which takes no parameters and reads a literal exactly as it is written. */
export function spelledOut(statement: Sql): string {
  return statement.text("greptimedb", literal);
}

function literal(value: SqlValue): string {
  if (typeof value === "string") return `'${value.replaceAll("'", "''")}'`;
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (typeof value !== "number") throw new TypeError(`GreptimeDB has no literal for ${value}.`);
  if (!Number.isFinite(value)) return `CAST('${value}' AS DOUBLE)`;
  return value < 0 ? `(${value})` : String(value);
}
