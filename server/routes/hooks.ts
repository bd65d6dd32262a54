import { Hono } from "hono";
import { ADAPTERS } from "../../adapters/registry.ts";
import { messageOf } from "../../shared/errors.ts";
import { log } from "../../shared/log.ts";
import { parseJson, TooManyContainers } from "../../shared/parse_json.ts";
import { readBody, TOO_LARGE } from "../body.ts";
import type { Daemon } from "../daemon.ts";
import { repeatFilter } from "./repeat_filter.ts";

/** The hook script gives up soon after this, so later advice would be recorded as sent and never heard. */
const REPLY_DEADLINE_MS = 300;

/** A hook never fails the agent: whatever happens, the answer is 200, in time, with advice or with nothing. */
export function hookRoutes(daemon: Daemon): Hono {
  const env = Deno.env.toObject();
  const decoder = new TextDecoder();
  const isRepeat = repeatFilter();

  async function handle(
    request: Request,
    query: Partial<Record<string, string>>,
    inTime: () => boolean,
  ): Promise<string> {
    const receivedAt = Date.now();
    const { source = "claude_code", event } = query;
    const protocol = ADAPTERS.find(({ agentSource }) => agentSource === source)?.hooks;
    if (!protocol) throw new Error(`No agent with hooks is called "${source}".`);
    const body = await readBody(request);
    if (!body) throw new Error(TOO_LARGE);

    const hook = await protocol.parse({ payload: parsePayload(decoder.decode(body)), event, receivedAt, env });
    if (hook.events.some(isRepeat)) return "";
    const { live, recorder, sensors, settings } = daemon;
    await live.accept(hook.events);
    if (hook.opening?.channel === "session_start") await sensors.profiled();
    if (hook.transcriptPath && hook.opening?.channel === "session_start") {
      recorder.noticeTranscript(hook.transcriptPath);
    }

    const advice = hook.opening && !settings.disableInjection && inTime() && live.perception.advise(hook.opening);
    if (!advice) return "";
    live.record([advice]);
    return hook.reply(advice);
  }

  return new Hono().post("/api/hooks", async (c) => {
    const late = Promise.withResolvers<string>();
    const deadline = performance.now() + REPLY_DEADLINE_MS;
    const timer = setTimeout(late.resolve, REPLY_DEADLINE_MS + 10, "");
    const reply = handle(c.req.raw, c.req.query(), () => performance.now() < deadline).catch((error) => {
      log("warn", "Ignored a hook", { error: messageOf(error) });
      return "";
    });
    const text = await Promise.race([reply, late.promise]);
    clearTimeout(timer);
    return c.body(text, 200, { "content-type": text ? "application/json" : "text/plain" });
  });
}

function parsePayload(text: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof TooManyContainers) throw error;
    // The parser's own message quotes the payload, which may hold a secret.
    throw new Error("The payload is not JSON.");
  }
}
