export const EXAMPLES = {
  dailyCost: `SELECT date_trunc('day', ts) AS day, model, round(sum(cost_usd), 2) AS usd
FROM tma1_llm_calls
WHERE ts > now() - INTERVAL '30 days' AND cost_usd IS NOT NULL
GROUP BY day, model
ORDER BY day DESC, usd DESC`,
  dearestSessions: `SELECT s.title, s.project, round(sum(c.cost_usd), 2) AS usd
FROM tma1_sessions s JOIN tma1_llm_calls c ON c.session_id = s.session_id
GROUP BY s.session_id, s.title, s.project
ORDER BY usd DESC NULLS LAST
LIMIT 10`,
  cacheShare: `SELECT agent_source, round(100.0 * sum(cache_read_tokens)
  / nullif(sum(input_tokens + cache_read_tokens + cache_creation_tokens), 0), 1) AS percent
FROM tma1_llm_calls
GROUP BY agent_source
ORDER BY agent_source`,
  failingCommands: `SELECT command, count(*) AS failures, max(error_summary) AS example
FROM tma1_tool_calls
WHERE outcome = 'failed' AND command IS NOT NULL
GROUP BY command
ORDER BY failures DESC
LIMIT 10`,
  editedFiles: `SELECT file_path, count(*) AS edits
FROM tma1_tool_calls
WHERE "action" = 'edit' AND file_path IS NOT NULL
GROUP BY file_path
ORDER BY edits DESC
LIMIT 20`,
  latency: `SELECT model, approx_percentile_cont(duration_ms, 0.5) AS p50_ms
FROM tma1_llm_calls
WHERE duration_ms IS NOT NULL
GROUP BY model
ORDER BY p50_ms`,
};
