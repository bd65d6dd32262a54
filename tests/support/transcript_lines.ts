/** The smallest lines that the agents could write. Times are seconds after one fixed noon. */

const NOON = Date.UTC(2026, 2, 8, 12);

export function at(seconds: number) {
  return new Date(NOON + seconds * 1000).toISOString();
}

export function jsonLines(...lines: unknown[]) {
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}

export function claudePath(sessionId: string) {
  return `.claude/projects/-shop/${sessionId}.jsonl`;
}

/** One block of a response. Its session is the one that the file is named after. */
export function claudeAnswer(id: string, input: number, output = 0, line: object = {}) {
  return {
    type: "assistant",
    uuid: crypto.randomUUID(),
    timestamp: at(0),
    message: {
      id,
      model: "claude-sonnet-4-6",
      content: [{ type: "text", text: `Answer ${id}` }],
      usage: { input_tokens: input, output_tokens: output },
    },
    ...line,
  };
}

export function codexPath(threadId: string, folder = "sessions/2026/03/08") {
  return `.codex/${folder}/rollout-${threadId}.jsonl`;
}

export function codexLine(seconds: number, type: string, payload: object) {
  return { timestamp: at(seconds), type, payload };
}

export function codexStart(seconds: number, id: string, meta: object = {}) {
  return [codexLine(seconds, "session_meta", { id, ...meta }), codexLine(seconds, "turn_context", { model: "gpt-5" })];
}

/** A running total, which is all that older versions write. */
export function codexTotal(seconds: number, usage: number | object) {
  const total = typeof usage === "number" ? { input_tokens: usage } : usage;
  return codexLine(seconds, "event_msg", { type: "token_count", info: { total_token_usage: total } });
}
