/** Small OTLP/JSON exports from a named service, timed in epoch milliseconds. */

import { keyValues } from "./otlp_json.ts";

export function nanos(epochMs: number) {
  return `${epochMs}000000`;
}

export function logsExport(logRecords: object[], serviceName = "shop") {
  return { resourceLogs: [{ resource: resourceOf(serviceName), scopeLogs: [{ logRecords }] }] };
}

export function spansExport(spans: object[], serviceName = "shop") {
  return { resourceSpans: [{ resource: resourceOf(serviceName), scopeSpans: [{ spans }] }] };
}

/** A valid span, the same for the same `serial`. */
export function spanOf(serial: number, attributes: Record<string, string | number> = {}, at = Date.UTC(2027, 0, 2)) {
  return {
    traceId: serial.toString(16).padStart(32, "0"),
    spanId: serial.toString(16).padStart(16, "0"),
    name: "step",
    startTimeUnixNano: nanos(at + serial),
    endTimeUnixNano: nanos(at + serial + 5),
    attributes: keyValues(attributes),
  };
}

function resourceOf(serviceName: string) {
  return { attributes: keyValues({ "service.name": serviceName }) };
}
