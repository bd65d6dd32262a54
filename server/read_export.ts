import { gunzipSync } from "node:zlib";
import { decodeOtlp, type OtlpEncoding } from "../adapters/otlp/decode.ts";
import { encodeOtlpReply } from "../adapters/otlp/reply.ts";
import { ADAPTERS } from "../adapters/registry.ts";
import type { Event } from "../perception/events.ts";
import { isUserError, messageOf, UserError } from "../shared/errors.ts";
import type { Emitter, Signal, Telemetry } from "../shared/telemetry.ts";
import type { Batch } from "../store/store.ts";
import { telemetryRows } from "../store/telemetry_rows.ts";
import { MAX_BODY_BYTES, TOO_LARGE } from "./body.ts";
import { prepareEvents } from "./prepare.ts";
import { clipTelemetry, redactTelemetry } from "./prepare_telemetry.ts";

export interface Export {
  signal: Signal;
  encoding: OtlpEncoding;
  gzip: boolean;
  body: Uint8Array;
  host: string;
}

export type ReadExport = { batch: Batch; reply: Uint8Array<ArrayBuffer> } | { status: 400 | 413; error: string };

/** An OTLP request as what to store and what to answer once it is stored. */
export async function readExport({ signal, encoding, gzip, body, host }: Export): Promise<ReadExport> {
  try {
    const { telemetry, rejected, reason } = decodeOtlp(signal, gzip ? gunzip(body) : body, encoding);
    return { batch: await batchOf(telemetry, host), reply: encodeOtlpReply(signal, encoding, rejected, reason) };
  } catch (error) {
    if (!isUserError(error)) throw error;
    return { status: error.message === TOO_LARGE ? 413 : 400, error: error.message };
  }
}

export async function batchOf(telemetry: Telemetry, host: string): Promise<Batch> {
  redactTelemetry(telemetry);
  // Messages are read from whole values, and have limits of their own.
  const events = await prepareEvents(eventsOf(telemetry));
  clipTelemetry(telemetry);
  return { events, telemetry: telemetryRows(telemetry, host), receivedAt: Date.now() };
}

function gunzip(body: Uint8Array): Uint8Array {
  try {
    return gunzipSync(body, { maxOutputLength: MAX_BODY_BYTES });
  } catch (error) {
    throw new UserError(error instanceof RangeError ? TOO_LARGE : `The body is not gzip: ${messageOf(error)}`);
  }
}

function eventsOf({ logs, spans }: Telemetry): Event[] {
  const readers = ADAPTERS.flatMap(({ telemetry }) => telemetry ?? []);
  const claimed = new Map<Emitter, number>();
  const readerOf = ({ emitter }: { emitter: Emitter }): number =>
    claimed.getOrInsertComputed(emitter, () => readers.findIndex((reader) => reader.claims(emitter)));
  const [logsOf, spansOf] = [Map.groupBy(logs, readerOf), Map.groupBy(spans, readerOf)];
  return readers.flatMap((reader, index) =>
    reader.read({ logs: logsOf.get(index) ?? [], spans: spansOf.get(index) ?? [] })
  );
}
