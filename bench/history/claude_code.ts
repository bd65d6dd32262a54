import { join } from "node:path";
import { Transcript } from "./transcript.ts";
import { type SessionPlan, type Step, stepsOf, type Tool } from "./work.ts";

const MODELS = ["claude-sonnet-4-6", "claude-opus-4-6", "claude-sonnet-4-5-20250929"];
const SUBAGENT_MODEL = "claude-haiku-4-5-20251001";

/** Writes one session as Claude Code does, perhaps with a subagent. */
export function writeClaudeCodeSession(plan: SessionPlan): { sessionId: string; chars: number } {
  const { random } = plan;
  const sessionId = random.uuid();
  const stem = join(plan.home, ".claude", "projects", plan.cwd.replaceAll("/", "-"), sessionId);
  let chars = writeThread(plan, `${stem}.jsonl`, { sessionId }, random.pickCommon(MODELS));
  if (random.chance(0.2)) {
    const agentId = `a${random.token(16)}`;
    const task = { ...plan, chars: random.size(40_000, 500_000), startedAt: plan.startedAt + 5000, remark: "" };
    const path = join(stem, "subagents", `agent-${agentId}.jsonl`);
    chars += writeThread(task, path, { sessionId, agentId }, SUBAGENT_MODEL);
  }
  return { sessionId, chars };
}

function writeThread(
  plan: SessionPlan,
  path: string,
  ids: { sessionId: string; agentId?: string },
  model: string,
): number {
  const { random, cwd, branch: gitBranch } = plan;
  const file = new Transcript(path);
  const constants = { userType: "external", entrypoint: "cli", cwd, ...ids, version: "2.1.358", gitBranch };
  let [ts, parentUuid] = [plan.startedAt, null as string | null];
  const add = (type: string, fields: object): void => {
    const [uuid, timestamp] = [random.uuid(), new Date(ts += random.size(1500, 120_000)).toISOString()];
    file.add({ parentUuid, isSidechain: "agentId" in ids, ...fields, type, uuid, timestamp, ...constants });
    parentUuid = uuid;
  };
  // Only recent versions also keep a copy of each message that they send.
  const keepsRequests = random.chance(0.25);
  const keep = (message: object): void => {
    if (keepsRequests) {
      file.add({ type: "api-request-blob", sessionId: ids.sessionId, hash: random.token(64), message });
    }
  };

  for (const step of stepsOf(plan, () => file.chars < plan.chars)) {
    const { prompt, thinking, text, tool } = step;
    if (prompt) add("user", { message: { role: "user", content: prompt } });
    const call = tool && { id: `toolu_01${random.token(22, "base64url")}`, ...exchangeOf(tool) };
    const blocks = [
      thinking && { type: "thinking", thinking, signature: random.token(400, "base64") },
      text && { type: "text", text },
      call && { type: "tool_use", id: call.id, name: call.name, input: call.input },
    ].filter(Boolean);
    const [id, requestId] = [`msg_01${random.token(22, "base64url")}`, `req_01${random.token(22, "base64url")}`];
    const ending = { stop_reason: tool ? "tool_use" : "end_turn", stop_sequence: null, usage: usageOf(step) };
    // Each block has a line of its own, which repeats the usage of the whole reply.
    for (const block of blocks) {
      add("assistant", {
        message: { id, type: "message", role: "assistant", model, content: [block], ...ending },
        requestId,
      });
    }
    keep({ role: "assistant", content: blocks });
    if (!call) continue;
    const result = { tool_use_id: call.id, type: "tool_result", content: call.content, is_error: call.failed };
    add("user", { message: { role: "user", content: [result] }, toolUseResult: call.detail });
    keep({ role: "user", content: [result] });
  }
  file.close(ts);
  return file.chars;
}

function usageOf({ usage }: Step): object {
  return {
    input_tokens: usage.inputTokens,
    cache_creation_input_tokens: usage.cacheCreationTokens,
    cache_read_input_tokens: usage.cacheReadTokens,
    output_tokens: usage.outputTokens,
    server_tool_use: { web_search_requests: 0, web_fetch_requests: 0 },
    service_tier: "standard",
    cache_creation: { ephemeral_1h_input_tokens: 0, ephemeral_5m_input_tokens: usage.cacheCreationTokens },
    speed: "standard",
  };
}

function exchangeOf(tool: Tool): { name: string; input: object; content: string; detail: unknown; failed?: boolean } {
  switch (tool.kind) {
    case "read": {
      const content = tool.text.split("\n").map((line, index) => `${index + 1}\t${line}`).join("\n");
      const detail = { type: "text", file: { filePath: tool.path, content: tool.text, startLine: 1 } };
      return { name: "Read", input: { file_path: tool.path }, content, detail };
    }
    case "search": {
      const { pattern, output: content } = tool;
      return {
        name: "Grep",
        input: { pattern, output_mode: "content" },
        content,
        detail: { mode: "content", content },
      };
    }
    case "shell": {
      const { command, output, failed } = tool;
      const content = failed ? `Exit code 1\n${output}` : output;
      const detail = failed ? `Error: ${content}` : { stdout: output, stderr: "", interrupted: false };
      return { name: "Bash", input: { command }, content, detail, failed };
    }
    case "edit": {
      const { path, before, after, original } = tool;
      return {
        name: "Edit",
        input: { file_path: path, old_string: before, new_string: after },
        content: `The file ${path} has been updated successfully.`,
        detail: { filePath: path, oldString: before, newString: after, originalFile: original },
      };
    }
  }
}
