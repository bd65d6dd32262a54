const TURN_TAGS = ["model", "service_version"];

/** The metric tables of the published queries, in lower case, with their tags. They are empty until data comes. */
export const EXPECTED_METRICS = new Map([
  ["claude_code_cost_usage_usd_total", ["model", "type"]],
  ["claude_code_token_usage_tokens_total", ["model", "type"]],
  ["claude_code_active_time_seconds_total", ["type"]],
  ["claude_code_lines_of_code_count_total", ["type"]],
  ["codex_turn_token_usage_sum", ["model", "token_type"]],
  ["codex_tool_call_total", ["tool", "success"]],
  ["codex_websocket_request_total", ["model"]],
  ["codex_turn_ttft_duration_ms_milliseconds_sum", TURN_TAGS],
  ["codex_turn_ttft_duration_ms_milliseconds_count", TURN_TAGS],
  ["openclaw_tokens_total", ["openclaw_model", "openclaw_token"]],
]);
