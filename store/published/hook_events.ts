/**
 * `tma1_hook_events` shows each event once, whether a hook, a transcript or both told of it.
 *
 * The two cannot be paired by time, because a hook has only the time at which it arrived. So events of one session,
 * type and `match_id` are counted off on each side, and a transcript's Nth is shown only if there is no Nth hook.
 * A tool call's id is its own `match_id`, and a hook that repeats one is dropped.
 */
import { sql } from "../sql.ts";
import { activity, messageBlocks, sessions, toolCalls } from "../tables.ts";
import { originalBlocks } from "./messages.ts";

const recorded = sql`
  SELECT ts, agent_source, session_id, agent_id, origin, event_type, tool_name, tool_use_id,
    coalesce(match_id, tool_use_id, agent_id, '') AS match_id, tool_input, tool_result, agent_type,
    notification_type, "message", cwd, transcript_path, conversation_id, permission_mode, "metadata"
  FROM ${activity}`;

/** One row for each call, so that a join with it repeats nothing. */
const toolInputs = sql`
  SELECT session_id, tool_use_id, content FROM (
    SELECT session_id, tool_use_id, content,
      row_number() OVER (PARTITION BY session_id, tool_use_id ORDER BY ts, message_id) AS telling
    FROM ${messageBlocks} WHERE message_type = 'tool_use'
  ) uses WHERE telling = 1`;

const fromMessages = sql`
  SELECT m.ts, m.agent_source, m.session_id, m.agent_id, 'transcript' AS origin,
    CASE WHEN m.message_type = 'user' THEN 'UserPromptSubmit' WHEN m.message_type = 'tool_use' THEN 'PreToolUse'
      WHEN t.outcome <> 'ok' THEN 'PostToolUseFailure' ELSE 'PostToolUse' END AS event_type,
    coalesce(t.tool_name, m.tool_name) AS tool_name, m.tool_use_id,
    coalesce(t.match_id, m.tool_use_id, m.agent_id, '') AS match_id,
    CASE WHEN m.message_type = 'tool_use' THEN m.content ELSE i.content END AS tool_input,
    CASE WHEN m.message_type = 'tool_result' THEN left(m.content, 4096) END AS tool_result,
    NULL AS agent_type, NULL AS notification_type, CASE WHEN m.message_type = 'user' THEN m.content END AS "message",
    NULL AS cwd, NULL AS transcript_path, NULL AS conversation_id, NULL AS permission_mode, NULL AS "metadata"
  FROM ${originalBlocks} m LEFT JOIN ${toolCalls} t ON t.session_id = m.session_id AND t.tool_use_id = m.tool_use_id
    LEFT JOIN (${toolInputs}) i ON i.session_id = m.session_id AND i.tool_use_id = m.tool_use_id
  WHERE m.message_type IN ('tool_use', 'tool_result') OR (m.message_type = 'user' AND m.author = 'person')`;

/** One source may call a tool's end a failure and the other not. It is the same event. */
const step = sql`replace(event_type, 'PostToolUseFailure', 'PostToolUse')`;

export const hookEvents = sql`
  WITH numbered AS (
    SELECT *, CASE WHEN match_id = tool_use_id THEN 1 ELSE
      row_number() OVER (PARTITION BY session_id, ${step}, match_id, origin = 'hook' ORDER BY ts) END AS nth
    FROM (${recorded} UNION ALL ${fromMessages}) told
  ), ranked AS (
    SELECT *, row_number() OVER (PARTITION BY session_id, ${step}, match_id, nth ORDER BY origin = 'hook' DESC, ts) AS place
    FROM numbered
  )
  SELECT e.ts, e.agent_source, e.event_type, e.session_id, coalesce(e.tool_name, '') AS tool_name,
    coalesce(e.tool_input, '') AS tool_input, coalesce(e.tool_result, '') AS tool_result,
    coalesce(e.tool_use_id, '') AS tool_use_id, coalesce(e.agent_id, '') AS agent_id,
    coalesce(e.agent_type, '') AS agent_type, coalesce(e.notification_type, '') AS notification_type,
    coalesce(e."message", '') AS "message", coalesce(e.cwd, CASE WHEN e.origin <> 'hook' THEN s.cwd END, '') AS cwd,
    coalesce(e.transcript_path, '') AS transcript_path, coalesce(e.conversation_id, '') AS conversation_id,
    coalesce(e.permission_mode, '') AS permission_mode, coalesce(e."metadata", '') AS "metadata",
    t.file_path AS tool_file_path, left(t.command, 200) AS tool_command_prefix,
    CASE WHEN e.event_type LIKE 'PostToolUse%' THEN e.event_type = 'PostToolUse' END AS tool_success,
    CASE WHEN e.event_type = 'PostToolUseFailure' THEN t.error_summary END AS tool_error_summary
  FROM ranked e LEFT JOIN ${toolCalls} t ON t.session_id = e.session_id AND t.tool_use_id = e.tool_use_id
    LEFT JOIN ${sessions} s ON s.session_id = e.session_id
  WHERE e.place = 1`;
