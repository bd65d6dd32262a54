import { type Sql, sql } from "../sql.ts";
import { countedCalls, sessions } from "../tables.ts";
import { hookEvents } from "./hook_events.ts";
import { messages } from "./messages.ts";

/** A call belongs to its session's project, which may become known only after the call. */
const llmCalls = sql`
  SELECT c.ts, c.call_id, c.agent_source, c.session_id, c.agent_id, s.project, c.model,
    c.input_tokens, c.cache_read_tokens, c.cache_creation_tokens, c.output_tokens, c.reasoning_tokens, c.cost_usd,
    c.duration_ms, c.ttft_ms, c."error", c.cache_creation_1h_tokens, c.provider, c.service_tier, s.project_key,
    coalesce(c.git_branch, s.git_branch) AS git_branch, c.host, c.purpose, c.context_window
  FROM ${countedCalls} c LEFT JOIN ${sessions} s ON s.session_id = c.session_id`;

export const VIEWS: Record<string, Sql> = {
  tma1_llm_calls: llmCalls,
  tma1_messages: messages,
  tma1_hook_events: hookEvents,
};
