import { type DescMessage, fromBinary, fromJson, type MessageShape } from "@bufbuild/protobuf";
import { ExportLogsServiceRequestSchema } from "../../proto/gen/opentelemetry/proto/collector/logs/v1/logs_service_pb.ts";
import { ExportMetricsServiceRequestSchema } from "../../proto/gen/opentelemetry/proto/collector/metrics/v1/metrics_service_pb.ts";
import { ExportTraceServiceRequestSchema } from "../../proto/gen/opentelemetry/proto/collector/trace/v1/trace_service_pb.ts";
import { messageOf, UserError } from "../../shared/errors.ts";
import { MAX_CONTAINERS, TooManyContainers } from "../../shared/parse_json.ts";
import type { Signal, Telemetry } from "../../shared/telemetry.ts";
import { countBinaryMessages } from "./count_messages.ts";
import { flattenLogs } from "./flatten_logs.ts";
import { flattenMetrics } from "./flatten_metrics.ts";
import { flattenSpans } from "./flatten_spans.ts";
import { parseAsProtoJson } from "./proto_json.ts";

export type OtlpEncoding = "protobuf" | "json";

export interface DecodedOtlp {
  telemetry: Telemetry;
  /** How many records were invalid, and so left out. */
  rejected: number;
  /** Why they were. */
  reason: string;
}

/** Messages within messages. An attribute can hold about 30 levels of maps. */
const MAX_DEPTH = 100;

/** @throws {UserError} if the body is malformed, or past `MAX_DEPTH` or `MAX_CONTAINERS`. */
export function decodeOtlp(signal: Signal, body: Uint8Array, encoding: OtlpEncoding): DecodedOtlp {
  const reasons = new Set<string>();
  let rejected = 0;
  function reject(reason: string): void {
    rejected++;
    reasons.add(reason);
  }
  function parse<Schema extends DescMessage>(schema: Schema): MessageShape<Schema> {
    try {
      return encoding === "json" ? parseJson(schema, body) : parseBinary(schema, body);
    } catch (error) {
      const advice = error instanceof TooManyContainers ? ". Send smaller batches." : "";
      throw new UserError(
        `Cannot read the body as OTLP ${signal} in ${encoding}: ${messageOf(error).slice(0, 300)}${advice}`,
      );
    }
  }

  const telemetry: Telemetry = {
    logs: signal === "logs" ? flattenLogs(parse(ExportLogsServiceRequestSchema).resourceLogs, reject) : [],
    spans: signal === "traces" ? flattenSpans(parse(ExportTraceServiceRequestSchema).resourceSpans, reject) : [],
    points: signal === "metrics"
      ? flattenMetrics(parse(ExportMetricsServiceRequestSchema).resourceMetrics, reject)
      : [],
  };
  return { telemetry, rejected, reason: [...reasons].join("; ") };
}

function parseBinary<Schema extends DescMessage>(schema: Schema, body: Uint8Array): MessageShape<Schema> {
  if (body.length > 2 * MAX_CONTAINERS && countBinaryMessages(schema, body, MAX_DEPTH) > MAX_CONTAINERS) {
    throw new TooManyContainers();
  }
  return fromBinary(schema, body, { readUnknownFields: false, recursionLimit: MAX_DEPTH });
}

function parseJson<Schema extends DescMessage>(schema: Schema, body: Uint8Array): MessageShape<Schema> {
  const json = parseAsProtoJson(new TextDecoder().decode(body));
  return fromJson(schema, json, { ignoreUnknownFields: true, recursionLimit: MAX_DEPTH });
}
