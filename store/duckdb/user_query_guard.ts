/** Judges a statement by the syntax tree that DuckDB's own parser makes of it, so the two cannot disagree. */
import type { Reader } from "../engine.ts";
import { QueryError } from "../published/query_result.ts";
import type { CheckedStatement } from "../published/session.ts";
import { sql } from "../sql.ts";
import { MACROS } from "./user_query_macros.ts";

/** The others read files, run SQL given as text, or change the database. */
const TABLE_FUNCTIONS = new Set(["range", "generate_series", "unnest", "json_each", "json_tree"]);

const REFUSED_FUNCTIONS = new Set([
  // They change state, read settings, or plan SQL given as text.
  ..."nextval setseed write_log sleep_ms current_setting getenv json_serialize_plan".split(" "),
  // A number or a format makes them fill any amount of memory, outside the engine's limit.
  ..."range generate_series list_resize array_resize bitstring bitstring_agg".split(" "),
]);
const FORMATTERS = new Set(["printf", "format"]);
const SCHEMAS = new Set(["", "main", "information_schema"]);

/** A macro repeats its arguments, so planning takes time exponential in their nesting, and cannot be interrupted. */
const MAX_NESTED_MACROS = 6;

interface SyntaxNode {
  [field: string]: unknown;
  type?: unknown;
  function_name?: string;
  schema?: string;
  function?: SyntaxNode;
  children?: SyntaxNode[];
  table_name?: string;
  schema_name?: string;
  column_names?: string[];
  using_columns?: string[];
  value?: { value?: unknown };
}

type Parsed = { error: false; statements: SyntaxNode[] } | { error: true; error_type: string; error_message: string };

/** @throws {QueryError} unless the text is one statement that reads nothing but tables. */
export async function checkStatement(reader: Reader, text: string): Promise<CheckedStatement> {
  // The engine would read only as far as this character.
  if (text.includes("\0")) throw new QueryError("syntax", "The statement holds a NUL character.");
  const [row] = await reader.query<{ tree: string }>(
    sql`SELECT json_serialize_sql(CAST(${text} AS VARCHAR), skip_null := true, skip_empty := true) AS tree`,
  );
  const parsed: Parsed = JSON.parse(row!.tree);
  if (parsed.error && parsed.error_type === "parser") throw new QueryError("syntax", parsed.error_message);
  if (parsed.error) refuse("Only SELECT, WITH, SHOW and DESCRIBE can run: the store is read-only.");
  const count = parsed.statements?.length ?? 0;
  if (count !== 1) refuse(`Send one statement at a time. This text holds ${count}.`);

  const statement = {
    text,
    tables: new Set<string>(),
    columns: new Set<string>(),
    readsAllColumns: false,
    readsCatalog: false,
  };
  visit(parsed.statements, statement, 0);
  return statement;
}

function visit(tree: unknown, found: CheckedStatement, macros: number): void {
  if (typeof tree !== "object" || tree === null) return;
  const node = tree as SyntaxNode;
  if (node.type === "TABLE_FUNCTION") {
    const { function_name: name = "", ...call } = node.function ?? {};
    if (!TABLE_FUNCTIONS.has(name.toLowerCase())) {
      refuse(`The table function ${name} is not allowed. These are: ${[...TABLE_FUNCTIONS].join(", ")}.`);
    }
    return visit(Object.values({ ...node, function: call }), found, macros);
  }
  if (node.type === "BASE_TABLE") readTable(node, found);
  if (node.type === "STAR") found.readsAllColumns = true;
  for (const name of node.column_names ?? node.using_columns ?? []) found.columns.add(name);
  if (
    node.function_name !== undefined && checkCall(node.function_name.toLowerCase(), node) &&
    ++macros > MAX_NESTED_MACROS
  ) {
    refuse(`Casts and JSON functions may be nested ${MAX_NESTED_MACROS} deep at most.`);
  }
  for (const child of Object.values(node)) visit(child, found, macros);
}

function readTable({ table_name: name = "", schema_name: schema = "" }: SyntaxNode, found: CheckedStatement): void {
  // DuckDB takes an unknown table's name for the path of a file.
  if (/[./\\:]/.test(name) || !SCHEMAS.has(schema.toLowerCase())) {
    refuse(`${[schema, name].filter(Boolean).join(".")} is not a table's name. SHOW TABLES lists them.`);
  }
  if (schema.toLowerCase() === "information_schema") found.readsCatalog = found.readsAllColumns = true;
  else found.tables.add(name.toLowerCase());
}

/** @returns whether the call is of a macro. */
function checkCall(name: string, call: SyntaxNode): boolean {
  if (REFUSED_FUNCTIONS.has(name)) refuse(`The function ${name} is not allowed.`);
  const format = call.children?.[0]?.value?.value;
  if (
    FORMATTERS.has(name) && (call.schema || typeof format !== "string" || /\d{5}|%[^a-z%]*\*|\{[^}]*\{/i.test(format))
  ) {
    refuse(`${name} needs a constant format, with no width above 9999.`);
  }
  const isMacro = Object.hasOwn(MACROS, name);
  if (isMacro && call.schema) refuse(`Call ${name} by its name alone.`);
  return isMacro || name === "nullif";
}

function refuse(reason: string): never {
  throw new QueryError("refused", reason);
}
