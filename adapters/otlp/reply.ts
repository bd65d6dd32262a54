import { create, type DescMessage, type MessageInitShape, toBinary, toJsonString } from "@bufbuild/protobuf";
import { StatusSchema } from "../../proto/gen/google/rpc/status_pb.ts";
import { ExportLogsServiceResponseSchema } from "../../proto/gen/opentelemetry/proto/collector/logs/v1/logs_service_pb.ts";
import { ExportMetricsServiceResponseSchema } from "../../proto/gen/opentelemetry/proto/collector/metrics/v1/metrics_service_pb.ts";
import { ExportTraceServiceResponseSchema } from "../../proto/gen/opentelemetry/proto/collector/trace/v1/trace_service_pb.ts";
import type { Signal } from "../../shared/telemetry.ts";
import type { OtlpEncoding } from "./decode.ts";

const RESPONSES = {
  logs: [ExportLogsServiceResponseSchema, "rejectedLogRecords"],
  traces: [ExportTraceServiceResponseSchema, "rejectedSpans"],
  metrics: [ExportMetricsServiceResponseSchema, "rejectedDataPoints"],
} as const;

/** The body of a 200: a partial success if any record was rejected. */
export function encodeOtlpReply(
  signal: Signal,
  encoding: OtlpEncoding,
  rejected: number,
  reason: string,
): Uint8Array<ArrayBuffer> {
  const [schema, countField] = RESPONSES[signal];
  const partialSuccess = rejected > 0 ? { [countField]: BigInt(rejected), errorMessage: reason } : undefined;
  return encode(schema, { partialSuccess }, encoding);
}

/** The body of a 4xx or a 5xx. */
export function encodeOtlpError(encoding: OtlpEncoding, message: string): Uint8Array<ArrayBuffer> {
  return encode(StatusSchema, { message: message.toWellFormed() }, encoding);
}

function encode<Schema extends DescMessage>(
  schema: Schema,
  fields: MessageInitShape<Schema>,
  encoding: OtlpEncoding,
): Uint8Array<ArrayBuffer> {
  const message = create(schema, fields);
  return encoding === "json" ? new TextEncoder().encode(toJsonString(schema, message)) : toBinary(schema, message);
}
