import { type AgentCli, installedProgram } from "./agent_cli.ts";

export const claudeCode: AgentCli = {
  adapter: "claude-code",
  agentSource: "claude_code",
  program: installedProgram("@anthropic-ai/claude-code-*/claude"),
  route: "/v1/messages",

  launch: (prompt, apiUrl) => ({
    args: [
      ...["-p", prompt, "--model", "claude-sonnet-4-6", "--permission-mode", "manual"],
      ...["--allowedTools", "Bash,Read,Edit,Write,Agent,mcp__tma1"],
      ...["--output-format", "stream-json", "--verbose", "--include-hook-events"],
    ],
    env: { ANTHROPIC_BASE_URL: apiUrl, ANTHROPIC_API_KEY: "dummy", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  }),

  shellCall: (command) => ({ tool: "Bash", input: { command } }),

  stream(answer, { id, model, ...tokens }) {
    const usage = {
      input_tokens: tokens.inputTokens,
      cache_read_input_tokens: tokens.cacheReadTokens,
      cache_creation_input_tokens: tokens.cacheCreationTokens,
      output_tokens: 1,
    };
    const [block, delta, stopReason] = "say" in answer
      ? [{ type: "text", text: "" }, { type: "text_delta", text: answer.say }, "end_turn"]
      : [
        { type: "tool_use", id: `toolu_${id}`, name: answer.tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(answer.input) },
        "tool_use",
      ];
    return [
      {
        type: "message_start",
        message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: stopReason }, usage: { output_tokens: tokens.outputTokens } },
      { type: "message_stop" },
    ];
  },
};
