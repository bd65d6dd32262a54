import type { AgentCli, Answer, Served } from "./agent_cli.ts";

/** A function sees the request first, and may wait, such as for another agent to do something. */
export type Step = Answer | ((request: string) => Answer | Promise<Answer>);

/** A model API on loopback that gives one step of a script for each request, and then ends every turn. */
export class ScriptedApi {
  /** The bodies of the conversation's requests. They are the only proof of what reached the model. */
  readonly requests: string[] = [];
  /** Every call, also those beside the conversation. */
  readonly served: Served[] = [];
  readonly #server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => this.#respond(request));
  readonly url = `http://127.0.0.1:${this.#server.addr.port}`;

  constructor(private readonly agent: AgentCli, private readonly steps: Step[]) {}

  async #respond(request: Request) {
    if (URL.parse(request.url)?.pathname !== this.agent.route) return new Response(null, { status: 404 });
    const body = await request.text();
    const { model, input, tools = input?.[0]?.tools } = JSON.parse(body);
    // A request that offers no tools, such as one for a title, is not a step of the conversation.
    // In code mode, Codex offers them in the first item of its input.
    const step = (tools?.length > 0 && this.steps[this.requests.push(body) - 1]) || { say: "Done." };
    const answer = typeof step === "function" ? await step(body) : step;

    const count = this.served.length + 1;
    const served = {
      id: crypto.randomUUID().replaceAll("-", ""),
      model,
      inputTokens: 100 + count,
      cacheReadTokens: 2000 + 30 * count,
      cacheCreationTokens: 400 + 5 * count,
      outputTokens: 50 + 7 * count,
    };
    this.served.push(served);
    const events = this.agent.stream("shell" in answer ? this.agent.shellCall(answer.shell) : answer, served);
    return new Response(events.map(serverSentEvent).join(""), {
      headers: { "content-type": "text/event-stream", "request-id": `req_${served.id}` },
    });
  }

  [Symbol.asyncDispose]() {
    return this.#server.shutdown();
  }
}

function serverSentEvent(event: Record<string, unknown> | string) {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}
