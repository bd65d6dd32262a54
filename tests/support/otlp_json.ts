/** OTLP exports in its JSON encoding, from plain objects. */
import { fromBinary, toJson } from "@bufbuild/protobuf";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { ExportLogsServiceRequestSchema } from "../../proto/gen/opentelemetry/proto/collector/logs/v1/logs_service_pb.ts";
import { ExportTraceServiceRequestSchema } from "../../proto/gen/opentelemetry/proto/collector/trace/v1/trace_service_pb.ts";
import { at } from "./transcript_lines.ts";

type Attributes = Record<string, string | number>;

export function nanos(seconds: number) {
  return `${Date.parse(at(seconds))}000000`;
}

export function keyValues(attributes: Attributes) {
  return Object.entries(attributes).map(([key, value]) => (
    {
      key,
      value: typeof value === "string" ? { stringValue: value } : { [value % 1 ? "doubleValue" : "intValue"]: value },
    }
  ));
}

/** An export of records from one instrumentation scope. */
export function exportOf(kind: "Spans" | "Logs" | "Metrics", scope: string, records: object[]) {
  const field = { Spans: "spans", Logs: "logRecords", Metrics: "metrics" }[kind];
  return { [`resource${kind}`]: [{ [`scope${kind}`]: [{ scope: { name: scope }, [field]: records }] }] };
}

/** A recorded export of logs or traces, whichever encoding it came in. */
export function recordedExport(path: string) {
  const bytes = path.endsWith(".gz") ? gunzipSync(readFileSync(path)) : readFileSync(path);
  const schema = /-logs\.[\w.]+$/.test(path) ? ExportLogsServiceRequestSchema : ExportTraceServiceRequestSchema;
  return JSON.parse(
    /\.json(\.gz)?$/.test(path) ? String(bytes) : JSON.stringify(toJson(schema, fromBinary(schema, bytes))),
  );
}
