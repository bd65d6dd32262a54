import type { Reader } from "../engine.ts";
import { allOf, sql } from "../sql.ts";
import type { RowOf } from "../table.ts";
import { promptInsights } from "../tables.ts";

export type InsightRow = RowOf<typeof promptInsights>;

/** What an LLM made of samples of prompts, newest first. */
export function savedInsights(reader: Reader, limit: number, insightId?: string): Promise<InsightRow[]> {
  return reader.query(sql`
    SELECT * FROM ${promptInsights} WHERE ${allOf(insightId && sql`insight_id = ${insightId}`)}
    ORDER BY ts DESC, insight_id LIMIT ${limit}`);
}
