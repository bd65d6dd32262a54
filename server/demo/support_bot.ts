import { type Attributes, millisToNanos } from "../../shared/telemetry.ts";
import type { Dice } from "./dice.ts";
import type { Exporter } from "./exporter.ts";

const QUESTIONS = [
  [
    "Where is order 48213?",
    "find_order",
    '{"status":"shipped","days":2}',
    "It has shipped, and should arrive in two days.",
  ],
  [
    "Can I return a sale item?",
    "search_help",
    "Sale items can be returned within 14 days.",
    "Yes, within 14 days of delivery.",
  ],
  [
    "Why was I charged twice?",
    "list_charges",
    '[{"id":1},{"id":2,"refunded":true}]',
    "The second charge has been refunded.",
  ],
] as const;

/** One request to an app that follows the OpenTelemetry GenAI conventions. It has nothing but spans and metrics. */
export function supportRequest(dice: Dice, exporter: Exporter, started: number): void {
  const [question, tool, result, answer] = dice.pick(QUESTIONS);
  // No price list knows the app's own model.
  const model = dice.chance(0.1) ? "support-tuned-8b" : "gpt-5.4-mini";
  const id = `call_${dice.hex(24)}`;
  const conversation = { "gen_ai.conversation.id": dice.uuid(), "http.route": "/api/chat" };
  const parent = exporter.span("POST /api/chat", started, started, { attributes: conversation });
  const history: unknown[] = [{ role: "user", parts: [{ type: "text", content: question }] }];
  let ts = started + dice.around(8);

  function step(name: string, typicalMs: number, attributes: Attributes, error?: string): void {
    exporter.span(name, ts, ts += dice.around(typicalMs), { parent, attributes, error });
  }

  function chat(part: object, finishReason: string): void {
    const reply = { role: "assistant", parts: [part] };
    step(`chat ${model}`, 1300, {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "openai",
      "gen_ai.request.model": model,
      "gen_ai.usage.input_tokens": dice.around(2400),
      "gen_ai.usage.output_tokens": dice.around(110),
      "gen_ai.response.finish_reasons": [finishReason],
      "gen_ai.input.messages": JSON.stringify(history),
      "gen_ai.output.messages": JSON.stringify([reply]),
    });
    history.push(reply);
  }

  step("SELECT customers", 14, { "db.system.name": "postgresql" });
  chat({ type: "tool_call", id, name: tool, arguments: { query: question } }, "tool_calls");
  const error = dice.chance(0.06) ? "The order service did not answer in time" : undefined;
  const call = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": tool, "gen_ai.tool.call.id": id };
  step(`execute_tool ${tool}`, 240, { ...call, "gen_ai.tool.call.result": error ?? result }, error);
  history.push({ role: "tool", parts: [{ type: "tool_call_response", id, response: error ?? result }] });
  chat({ type: "text", content: error ? "I cannot look that up right now." : answer }, "stop");
  parent.end = millisToNanos(ts + 3);

  exporter.measure("histogram", "support.request.duration", "ms", ts, ts - started, { model });
  exporter.measure("gauge", "support.open_tickets", "{ticket}", ts, dice.between(12, 30));
}
