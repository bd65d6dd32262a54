import { Hono } from "hono";
import type { ActivityEvent } from "../../perception/events.ts";
import type { Daemon } from "../daemon.ts";

const KEEP_ALIVE_MS = 15_000;
/** A reader that falls this far behind is cut off. Browsers reconnect by themselves. */
const MAX_UNREAD_BYTES = 4 << 20;

/** Server-sent events: each hook, clipped and redacted, as it arrives. */
export function hookStreamRoutes({ live, stopping }: Daemon): Hono {
  const encoder = new TextEncoder();
  return new Hono().get("/api/hooks/stream", (c) => {
    const sessionId = c.req.query("session_id");
    let release: () => void;
    const stream = new ReadableStream<Uint8Array>({
      start(controller): void {
        const end = (): void => {
          release();
          controller.error(new Error("The stream was ended by the server."));
        };
        const send = (text: string): void =>
          controller.desiredSize! > 0 ? controller.enqueue(encoder.encode(`${text}\n\n`)) : end();
        const timer = setInterval(send, KEEP_ALIVE_MS, ": keep-alive");
        const unlisten = live.listen((events) => {
          for (const event of events) {
            if (event.kind !== "activity" || (sessionId && event.sessionId !== sessionId)) continue;
            send(`data: ${JSON.stringify(payloadOf(event))}`);
          }
        });
        stopping.addEventListener("abort", end);
        release = () => {
          clearInterval(timer);
          unlisten();
          stopping.removeEventListener("abort", end);
        };
        send(": connected");
      },
      cancel: () => release(),
    }, new ByteLengthQueuingStrategy({ highWaterMark: MAX_UNREAD_BYTES }));
    return c.body(stream, 200, { "content-type": "text/event-stream", "cache-control": "no-store, no-transform" });
  });
}

/** Every agent's hooks under Claude Code's names. */
function payloadOf({ detail = {}, ...event }: ActivityEvent): object {
  return {
    ...detail.metadata,
    ts: event.ts,
    agent_source: event.agentSource,
    hook_event_name: event.eventType,
    session_id: event.sessionId,
    agent_id: event.agentId,
    agent_type: event.agentType,
    tool_name: event.toolName,
    tool_use_id: event.toolUseId,
    tool_input: detail.toolInput,
    tool_response: detail.toolResult,
    message: event.message,
    cwd: detail.cwd,
  };
}
