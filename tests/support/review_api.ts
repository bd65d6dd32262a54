/** Anthropic's and OpenAI's APIs on loopback, for the review of prompts. */
export class ReviewApi {
  readonly requests: { path: string; headers: Headers; body: string }[] = [];
  /** What the model says next. An object is sent as JSON in a code block, and a response as it is. */
  answer: () => unknown = () => "";
  readonly #server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => this.#respond(request));
  readonly #url = `http://127.0.0.1:${this.#server.addr.port}`;
  /** Leads both SDKs here. */
  readonly env = { ANTHROPIC_BASE_URL: this.#url, OPENAI_BASE_URL: `${this.#url}/v1` };

  async #respond(request: Request) {
    const path = new URL(request.url).pathname;
    this.requests.push({ path, headers: request.headers, body: await request.text() });
    const answer = await this.answer();
    if (answer instanceof Response) return answer;
    const text = typeof answer === "string" ? answer : `\`\`\`json\n${JSON.stringify(answer)}\n\`\`\``;
    return Response.json(
      path === "/v1/messages"
        ? { type: "message", role: "assistant", content: [{ type: "text", text }], stop_reason: "end_turn" }
        : { choices: [{ index: 0, message: { role: "assistant", content: text }, finish_reason: "stop" }] },
    );
  }

  [Symbol.asyncDispose]() {
    return this.#server.shutdown();
  }
}

const points = (score: number) => ({ score, awarded: ["names a file"] });

export const REVIEW = {
  reasoning: "It names no file.",
  points: { specificity: points(1), context: points(2), clarity: points(9), efficiency: points(0) },
  suggestions: ["Name the file", "Paste the error", "Say what you expect", "A fourth"],
  rewrite: "Fix the total in <file>",
};

export const SUMMARY = {
  summary: "Your prompts are short.",
  patterns: [{ issue: "No file", frequency: 2, suggestion: "Name one", explanation: "Less search", examples: ["fix"] }],
  top_tip: "Name the file first.",
};
