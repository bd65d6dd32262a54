import { unmatched } from "../dialect.ts";
import { sql } from "../sql.ts";
import { countedCalls, messageBlocks } from "../tables.ts";

const originals = sql`SELECT * FROM ${messageBlocks} WHERE NOT inherited`;
const copies = sql`SELECT * FROM ${messageBlocks} WHERE inherited`;

/** Every block once: a fork's copy shows only where its original is not stored. */
export const originalBlocks = sql`(${originals} UNION ALL ${unmatched(copies, originals, sql`message_id`)})`;

/** GreptimeDB takes a union's types from its first part. */
const none = sql`CAST(NULL AS BIGINT)`;

/** Tokens stand only on the `usage` rows, one for each call, so that their sum is the true total. */
export const messages = sql`
  SELECT ts, session_id, CASE WHEN message_type IN ('user', 'tool_result') THEN 'user' ELSE 'assistant' END AS "role",
    message_type, content, coalesce(model, '') AS model, coalesce(tool_name, '') AS tool_name,
    coalesce(tool_use_id, '') AS tool_use_id,
    ${none} AS input_tokens, ${none} AS output_tokens, ${none} AS cache_read_tokens, ${none} AS cache_creation_tokens,
    ${none} AS reasoning_tokens, ${none} AS duration_ms, agent_source, agent_id, author,
    coalesce(agent_id, session_id) AS conversation_id
  FROM ${originalBlocks} blocks
  UNION ALL
  SELECT ts, session_id, 'assistant' AS "role", 'usage' AS message_type, '' AS content, coalesce(model, '') AS model,
    '' AS tool_name, '' AS tool_use_id,
    input_tokens, output_tokens, cache_read_tokens, cache_creation_tokens,
    reasoning_tokens, duration_ms, agent_source, agent_id, 'model' AS author,
    coalesce(agent_id, session_id) AS conversation_id
  FROM ${countedCalls} WHERE "error" IS NULL`;
