import { type AgentCli, installedProgram } from "./agent_cli.ts";

/** Stands in for the user's review of the hooks. */
export const TRUST_HOOKS = "--dangerously-bypass-hook-trust";

/** With a model that calls tools directly. */
export const codex: AgentCli = {
  adapter: "codex",
  agentSource: "codex",
  program: installedProgram("@openai/codex-*/vendor/*/bin/codex"),
  route: "/v1/responses",

  launch: (prompt, apiUrl) => ({
    args: [
      ...["exec", "--json", "-s", "danger-full-access", TRUST_HOOKS, "-c", "model=gpt-5.5"],
      // On a busy machine Codex would begin the turn without an MCP server that is still starting.
      ...["-c", "mcp_optional_startup_grace_ms=60000"],
      ...["-c", "features.plugins=false", "-c", "model_provider=mock"],
      ...[
        "-c",
        `model_providers.mock={name="mock",base_url="${apiUrl}/v1",wire_api="responses",env_key="MOCK_API_KEY"}`,
      ],
      prompt,
    ],
    env: { MOCK_API_KEY: "dummy" },
  }),

  shellCall: (cmd) => ({ tool: "exec_command", input: { cmd, login: false, yield_time_ms: 30_000 } }),

  stream(answer, { id, ...tokens }) {
    const input = tokens.inputTokens + tokens.cacheReadTokens + tokens.cacheCreationTokens;
    const usage = {
      input_tokens: input,
      input_tokens_details: { cached_tokens: tokens.cacheReadTokens, cache_write_tokens: tokens.cacheCreationTokens },
      output_tokens: tokens.outputTokens,
      total_tokens: input + tokens.outputTokens,
    };
    const item = "say" in answer
      ? { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text: answer.say }] }
      : {
        call_id: `call_${id}`,
        name: answer.tool,
        namespace: answer.namespace,
        ...typeof answer.input === "string"
          ? { type: "custom_tool_call", input: answer.input }
          : { type: "function_call", arguments: JSON.stringify(answer.input) },
      };
    return [
      { type: "response.created", response: { id: `resp_${id}` } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: `resp_${id}`, usage } },
    ];
  },
};
