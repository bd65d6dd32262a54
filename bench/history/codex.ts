import { join } from "node:path";
import { Transcript } from "./transcript.ts";
import { type SessionPlan, stepsOf, type Tool } from "./work.ts";

const MODELS = ["gpt-5.4", "gpt-5.3-codex"];
const CONTEXT_WINDOW = 258_400;
const LIMIT_MINUTES = { primary: 300, secondary: 10_080 };

/** Writes one session as Codex does. */
export function writeCodexSession(plan: SessionPlan): { sessionId: string; chars: number } {
  const { random, texts, cwd, totals } = plan;
  let ts = plan.startedAt;
  const [sessionId, model, started] = [random.uuid(ts), random.pickCommon(MODELS), new Date(ts).toISOString()];
  const name = `rollout-${started.slice(0, 19).replaceAll(":", "-")}-${sessionId}.jsonl`;
  const file = new Transcript(join(plan.home, ".codex", "sessions", ...started.slice(0, 10).split("-"), name));
  const add = (type: string, payload: object): void =>
    file.add({ timestamp: new Date(ts += random.size(700, 60_000)).toISOString(), type, payload });

  const git = { commit_hash: random.token(40), branch: plan.branch };
  const base_instructions = { text: texts.prose(12_000) };
  add("session_meta", { id: sessionId, timestamp: started, cwd, model_provider: "openai", base_instructions, git });
  // Older versions write only running totals.
  const keepsRecords = random.chance(0.5);
  const total = {
    input_tokens: 0,
    cached_input_tokens: 0,
    output_tokens: 0,
    reasoning_output_tokens: 0,
    total_tokens: 0,
  };

  for (const { prompt, usage, thinking, text, tool } of stepsOf(plan, () => file.chars < plan.chars)) {
    if (prompt) {
      const turn_id = random.uuid(ts);
      add("event_msg", { type: "task_started", turn_id, model_context_window: CONTEXT_WINDOW });
      add("turn_context", { turn_id, cwd, model, approval_policy: "on-request" });
      add("response_item", { type: "message", role: "user", content: [{ type: "input_text", text: prompt }] });
      add("event_msg", { type: "user_message", message: prompt, images: [] });
    }
    if (thinking) {
      const [summary, encrypted_content] = [[{ type: "summary_text", text: thinking }], random.token(1500, "base64")];
      add("event_msg", { type: "agent_reasoning", text: thinking });
      add("response_item", { type: "reasoning", id: `rs_${random.token(48)}`, summary, encrypted_content });
    }
    if (text) {
      const content = [{ type: "output_text", text }];
      add("event_msg", { type: "agent_message", message: text });
      add("response_item", { type: "message", id: `msg_${random.token(48)}`, role: "assistant", content });
    }
    const items = tool ? itemsOf(tool, `call_${random.token(24, "base64url")}`) : [];
    for (const item of items) add("response_item", item);

    // These models charge nothing for a cache write, and Codex reports it as plain input.
    totals.inputTokens += usage.cacheCreationTokens;
    totals.cacheCreationTokens -= usage.cacheCreationTokens;
    const input = usage.inputTokens + usage.cacheCreationTokens + usage.cacheReadTokens;
    const last: typeof total = {
      input_tokens: input,
      cached_input_tokens: usage.cacheReadTokens,
      output_tokens: usage.outputTokens,
      reasoning_output_tokens: thinking ? usage.outputTokens >> 1 : 0,
      total_tokens: input + usage.outputTokens,
    };
    for (const key of Object.keys(total) as (keyof typeof total)[]) total[key] += last[key];
    if (keepsRecords) {
      add("token_usage_record", { thread_id: sessionId, response_id: `resp_${random.token(48)}`, model, usage: last });
    }
    const info = { total_token_usage: total, last_token_usage: last, model_context_window: CONTEXT_WINDOW };
    add("event_msg", { type: "token_count", info, rate_limits: limitsAt(ts) });
  }
  file.close(ts);
  return { sessionId, chars: file.chars };
}

/** A tool's call and its result. */
function itemsOf(tool: Tool, call_id: string): object[] {
  if (tool.kind === "edit") {
    const changes = `${tool.before.replace(/^/gm, "-")}\n${tool.after.replace(/^/gm, "+")}`;
    const input = `*** Begin Patch\n*** Update File: ${tool.path}\n@@\n${changes}\n*** End Patch`;
    const output =
      `Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\nM ${tool.path}\n`;
    return [{ type: "custom_tool_call", call_id, name: "apply_patch", input }, {
      type: "custom_tool_call_output",
      call_id,
      output,
    }];
  }
  const [cmd, printed] = tool.kind === "read"
    ? [`cat ${tool.path}`, tool.text]
    : [tool.kind === "search" ? `rg -n ${tool.pattern}` : tool.command, tool.output];
  const exitCode = tool.kind === "shell" && tool.failed ? 1 : 0;
  const output = `Wall time: 0.4000 seconds\nProcess exited with code ${exitCode}\nOutput:\n${printed}`;
  return [
    { type: "function_call", name: "exec_command", arguments: JSON.stringify({ cmd }), call_id },
    { type: "function_call_output", call_id, output },
  ];
}

function limitsAt(ts: number): object {
  return Object.fromEntries(
    Object.entries(LIMIT_MINUTES).map(([name, window_minutes]) => {
      const windows = ts / 60_000 / window_minutes;
      const resets_at = Math.ceil(windows) * window_minutes * 60;
      return [name, { used_percent: Math.floor(windows % 1 * 80), window_minutes, resets_at }];
    }),
  );
}
