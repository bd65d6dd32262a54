import { isIn } from "../dialect.ts";
import type { Reader } from "../engine.ts";
import { sql } from "../sql.ts";
import type { RowOf } from "../table.ts";
import { countedCalls, sessions } from "../tables.ts";
import { callsMatching, type Filter } from "./filter.ts";

export type DearCall = RowOf<typeof countedCalls> & { title?: string };

export async function dearestCalls(reader: Reader, filter: Filter): Promise<DearCall[]> {
  const calls = await reader.query<DearCall>(sql`
    SELECT ts, session_id, agent_source, model, input_tokens, cache_read_tokens, cache_creation_tokens, output_tokens, cost_usd
    FROM ${countedCalls} c WHERE cost_usd > 0 AND ${
    callsMatching(filter, "c")
  } ORDER BY cost_usd DESC, ts DESC LIMIT 20`);
  const named = await reader.query<{ sessionId: string; title?: string }>(sql`
    SELECT session_id, title FROM ${sessions} WHERE ${isIn(sql`session_id`, calls.map(({ sessionId }) => sessionId))}`);
  return calls.map((call) => ({ ...call, ...named.find(({ sessionId }) => sessionId === call.sessionId) }));
}
