import { type DescMessage, type MessageShape, toJson } from "@bufbuild/protobuf";
import type { SessionTotals } from "../../proto/gen/tma1/v1/session_pb.ts";

const TIME_FIELD = /^ts$|_at$/;

/** A reply as `--json` prints it: in snake case, with times in RFC 3339, and a session's head spread over it. */
export function plainJson<Schema extends DescMessage>(schema: Schema, message: MessageShape<Schema>): object {
  const json = toJson(schema, message, { useProtoFieldName: true, alwaysEmitImplicit: true });
  return JSON.parse(JSON.stringify(json), (key, value) => {
    if (TIME_FIELD.test(key) && typeof value === "number") return new Date(value).toISOString();
    if (!value?.head) return value;
    const { head, ...rest } = value;
    return { ...head, ...rest };
  });
}

/** As `2026-03-08 14:30`, in the user's time zone. */
export function localTime(ts: number): string {
  return new Date(ts - new Date(ts).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

/** Enough of an id to name it by. Codex's ids begin with the time, so eight characters would not do. */
export function idPrefix(sessionId: string): string {
  return sessionId.replace(/([\da-f]{8}-[\da-f]{4})(-[\da-f]{4}){2}-[\da-f]{12}$/, "$1");
}

/** With a `+` if some calls have no known price. */
export function costText({ costUsd, unpricedCalls }: SessionTotals): string {
  return `$${costUsd.toFixed(2)}${unpricedCalls > 0 ? "+" : ""}`;
}
