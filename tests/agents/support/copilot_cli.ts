import { join } from "node:path";
import { type AgentCli, installedProgram } from "./agent_cli.ts";

/** The CLI unpacks 235 MB on its first start, which every test then shares. */
const CACHE = join(import.meta.dirname!, "..", "node_modules", ".cache");

export const copilotCli: AgentCli = {
  adapter: "copilot-cli",
  agentSource: "copilot_cli",
  program: installedProgram("@github/copilot-*/copilot"),
  route: "/v1/chat/completions",

  launch: (prompt, apiUrl) => ({
    args: ["-p", prompt, "--allow-all-tools"],
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${apiUrl}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "gpt-4.1",
      XDG_CACHE_HOME: CACHE,
    },
  }),

  shellCall: (command) => ({ tool: "bash", input: { command, description: "Run a command" } }),

  stream(answer, { id, model, ...tokens }) {
    const input = tokens.inputTokens + tokens.cacheReadTokens + tokens.cacheCreationTokens;
    const usage = {
      prompt_tokens: input,
      prompt_tokens_details: { cached_tokens: tokens.cacheReadTokens, cache_write_tokens: tokens.cacheCreationTokens },
      completion_tokens: tokens.outputTokens,
      total_tokens: input + tokens.outputTokens,
    };
    const [delta, finishReason] = "say" in answer ? [{ content: answer.say }, "stop"] : [{
      tool_calls: [{
        index: 0,
        id: `call_${id}`,
        type: "function",
        function: { name: answer.tool, arguments: JSON.stringify(answer.input) },
      }],
    }, "tool_calls"];
    const chunk = { id: `chatcmpl-${id}`, object: "chat.completion.chunk", model };
    return [
      { ...chunk, choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: finishReason }], usage },
      "[DONE]",
    ];
  },
};
