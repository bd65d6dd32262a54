/** What `prepare.ts` is to events, for the OTLP records that are stored beside them. Both steps work in place. */
import { fromJson } from "../adapters/common/content.ts";
import { clipJson, clipText } from "../shared/clip.ts";
import { UserError } from "../shared/errors.ts";
import { redact, redactName, redactValue } from "../shared/redact.ts";
import type { Emitter, Telemetry } from "../shared/telemetry.ts";

/** Of one text value, in UTF-16 units. */
const MAX_VALUE_CHARS = 65_536;
/** Every row repeats its resource, its scope and its metric's description, so a small export can ask for a huge write. */
const MAX_REPEATED_CHARS = 128 << 20;

/** @throws {UserError} if the records would repeat too much. */
export function redactTelemetry({ logs, spans, points }: Telemetry): void {
  const names = new Map<string, string>();
  const name = (text: string): string => text && names.getOrInsertComputed(text, redactName);
  const sizes = new Map<Emitter, number>();
  const sizeOf = (emitter: Emitter): number =>
    JSON.stringify(Object.assign(emitter, clipped(redactValue(emitter)))).length;

  let repeated = 0;
  for (const record of [...logs, ...spans, ...points]) {
    repeated += sizes.getOrInsertComputed(record.emitter, sizeOf);
    if ("unit" in record) repeated += record.name.length + record.description.length + record.unit.length;
    if (repeated > MAX_REPEATED_CHARS) {
      throw new UserError(
        "The resource, scope and metric names are too large for so many records. Send smaller batches.",
      );
    }
    record.attributes = redactValue(record.attributes);
  }
  for (const log of logs) {
    log.body = redactValue(log.body);
    log.eventName = name(log.eventName);
    log.severityText = name(log.severityText);
  }
  for (const point of points) {
    point.name = name(point.name);
    point.description = name(point.description);
    point.unit = name(point.unit);
    point.detail = redactValue(point.detail);
  }
  for (const span of spans) {
    span.name = name(span.name);
    span.traceState = name(span.traceState);
    span.statusMessage = clipped(redact(span.statusMessage));
    span.events = redactValue(span.events);
    span.links = redactValue(span.links);
  }
}

export function clipTelemetry({ logs, spans, points }: Telemetry): void {
  for (const log of logs) log.body = clipped(log.body);
  for (const record of [...logs, ...spans, ...points]) clipped(record.attributes);
  for (const span of spans) clipped([span.events, span.links]);
  for (const point of points) clipped(point.detail);
}

/** A text that spells JSON, as a list of messages does, is cut so that it still does. */
function clipped<Value>(value: Value): Value {
  if (typeof value === "string" && value.length > MAX_VALUE_CHARS) return clipSpelled(value) as Value;
  if (typeof value !== "object") return value;
  for (const key in value) {
    const kept = clipped(value[key]);
    if (kept !== value[key]) Object.defineProperty(value, key, { value: kept });
  }
  return value;
}

function clipSpelled(text: string): string {
  const spelled = fromJson(text);
  // Redaction also cuts short what is nested too deeply to be written out.
  const kept = typeof spelled === "object" ? clipJson(redactValue(spelled), MAX_VALUE_CHARS) : text;
  return typeof kept === "string" ? clipText(kept, MAX_VALUE_CHARS) : JSON.stringify(kept);
}
