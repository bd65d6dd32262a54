import * as v from "valibot";
import { SqlService } from "../../proto/gen/tma1/v1/sql_pb.ts";
import { cellText } from "../../shared/cell_text.ts";
import { clipText } from "../../shared/clip.ts";
import { clampedNumber } from "../arguments.ts";
import { fitting, MAX_RESULT_CHARS, texts } from "../results.ts";
import { defineTool } from "../tool.ts";

export const execQuery = defineTool({
  name: "exec_query",
  title: "SQL query",
  description: "Runs one read-only SQL statement (SELECT, WITH, SHOW TABLES, DESCRIBE) on what tma1 has recorded. " +
    "tma1_llm_calls has one row for each model call: ts, agent_source, session_id, project, model, input_tokens, " +
    "cache_read_tokens, cache_creation_tokens, output_tokens, cost_usd, duration_ms, error. tma1_messages has the " +
    "conversations, and tma1_hook_events the tool calls. Times are in UTC.",
  input: {
    sql: v.pipe(
      v.string(),
      v.description("For example: SELECT model, sum(cost_usd) FROM tma1_llm_calls GROUP BY model"),
    ),
    row_limit: v.optional(clampedNumber("Rows", 1, 1000), 100),
    cell_chars: v.optional(clampedNumber("Where each cell is cut", 100, 20_000), 2000),
  },
  output: {
    sql: v.string(),
    columns: texts,
    rows: v.array(v.array(v.unknown())),
    row_count: v.number(),
    truncated: v.pipe(v.boolean(), v.description("True if rows were left out")),
    execution_ms: v.number(),
  },

  run: async ({ sql, row_limit, cell_chars }, { ask }) => {
    const result = await ask(SqlService, (client) => client.runQuery({ sql, maxRows: row_limit }));
    // Even a single row must fit.
    const maxChars = Math.min(cell_chars, Math.ceil(MAX_RESULT_CHARS / result.columns.length));
    const cut = (cell: unknown): unknown =>
      cellText(cell).length > maxChars ? clipText(cellText(cell), maxChars) : cell;
    const rows = fitting(result.rows.map((row) => (JSON.parse(row) as unknown[]).map(cut)), MAX_RESULT_CHARS);
    const truncated = result.truncated || rows.length < result.rows.length;
    return {
      sql,
      columns: result.columns.map(({ name }) => name),
      rows,
      row_count: rows.length,
      truncated,
      execution_ms: result.executionMs,
      note: truncated ? "There are more rows. Aggregate, or page with OFFSET." : rows.length ? undefined : "No rows.",
    };
  },
});
