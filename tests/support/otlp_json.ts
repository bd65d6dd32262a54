/** OTLP exports in its JSON encoding, from plain objects. */
import { at } from "./transcript_lines.ts";

type Attributes = Record<string, string | number>;

export function nanos(seconds: number) {
  return `${Date.parse(at(seconds))}000000`;
}

export function keyValues(attributes: Attributes) {
  return Object.entries(attributes).map(([key, value]) => (
    { key, value: typeof value === "string" ? { stringValue: value } : { intValue: value } }
  ));
}

/** An export of records from one instrumentation scope. */
export function exportOf(kind: "Spans" | "Logs" | "Metrics", scope: string, records: object[]) {
  const field = { Spans: "spans", Logs: "logRecords", Metrics: "metrics" }[kind];
  return { [`resource${kind}`]: [{ [`scope${kind}`]: [{ scope: { name: scope }, [field]: records }] }] };
}
