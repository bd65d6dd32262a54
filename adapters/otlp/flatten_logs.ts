import type { ResourceLogs } from "../../proto/gen/opentelemetry/proto/logs/v1/logs_pb.ts";
import type { LogRecord } from "../../shared/telemetry.ts";
import { emittersOf, isStorableTime, type Reject, TIME_OUT_OF_RANGE, toAttributes, toId, toValue } from "./values.ts";

export function flattenLogs(resources: ResourceLogs[], reject: Reject): LogRecord[] {
  const logs: LogRecord[] = [];
  for (const resource of resources) {
    const emitterOf = emittersOf(resource);
    for (const scope of resource.scopeLogs) {
      const emitter = emitterOf(scope);
      for (const record of scope.logRecords) {
        if (!isStorableTime(record.timeUnixNano) || !isStorableTime(record.observedTimeUnixNano)) {
          reject(TIME_OUT_OF_RANGE);
          continue;
        }
        logs.push({
          emitter,
          time: record.timeUnixNano || record.observedTimeUnixNano,
          observedTime: record.observedTimeUnixNano,
          // By the spec, a log record with an invalid id is one that belongs to no trace.
          traceId: toId(record.traceId, 16),
          spanId: toId(record.spanId, 8),
          flags: record.flags,
          severityText: record.severityText,
          severityNumber: record.severityNumber,
          eventName: record.eventName,
          body: toValue(record.body),
          attributes: toAttributes(record.attributes),
        });
      }
    }
  }
  return logs;
}
