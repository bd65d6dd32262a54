import type { Attributes, Emitter } from "../../shared/telemetry.ts";
import { UNIQUE_ID_CHARS } from "./tombstones.ts";

/** Best first: beside a thread, `session.id` is something else, and beside that, a conversation may be a subagent's. */
const KEYS = ["conversation.id", "thread_id", "thread.id", "session.id", "gen_ai.conversation.id"];
const APP_CHOSEN = /(?:conversation|session|thread|chat)[._-]?id$/i;
const QUEUE_OF_SESSION = /^session:.*:([\da-f-]{36})$/;

/** The conversation that an OTLP record names, by which it is found when its session is forgotten. */
export function conversationOf(record: { attributes: Attributes; emitter: Emitter }): string | undefined {
  return namedIn(record.attributes) ?? namedIn(record.emitter.resourceAttributes);
}

function namedIn(attributes: Attributes): string | undefined {
  const idAt = (key: string): string | undefined => {
    const value = attributes[key];
    const id = typeof value === "string" || typeof value === "number" ? String(value) : "";
    // A short one is the number of one of the process's own threads.
    return id.length >= (key === "thread.id" ? UNIQUE_ID_CHARS : 1) ? id : undefined;
  };
  const key = KEYS.find(idAt) ?? Object.keys(attributes).find((key) => APP_CHOSEN.test(key) && idAt(key));
  return key ? idAt(key) : QUEUE_OF_SESSION.exec(idAt("openclaw.lane") ?? "")?.[1];
}
