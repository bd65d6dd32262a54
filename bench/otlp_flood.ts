/** The telemetry of a busy app, as an SDK batches it: protobuf, 512 records to an export. */
import { fromJson, type JsonValue, toBinary } from "@bufbuild/protobuf";
import { Buffer } from "node:buffer";
import { parseAsProtoJson } from "../adapters/otlp/proto_json.ts";
import { ExportLogsServiceRequestSchema } from "../proto/gen/opentelemetry/proto/collector/logs/v1/logs_service_pb.ts";
import { ExportTraceServiceRequestSchema } from "../proto/gen/opentelemetry/proto/collector/trace/v1/trace_service_pb.ts";
import { millisToNanos } from "../shared/telemetry.ts";
import { logsExport, spansExport } from "../tests/support/otlp_exports.ts";
import { keyValues } from "../tests/support/otlp_json.ts";
import type { Tma1 } from "../tests/support/server.ts";
import { Random } from "./history/random.ts";
import { Texts } from "./history/texts.ts";

export const RECORDS_PER_EXPORT = 512;
const SPANS_PER_TRACE = 8;
const TEMPLATES = 8;
/** Encoding each export would cost the sender as much as it costs the server, so these marks are overwritten instead. */
const [ID_MARK, TIME_MARK] = [Buffer.from("<<<id>>>"), Buffer.from("<<time>>")];
const TIME = String(TIME_MARK.readBigUInt64LE());

/** Seeds each flood, so that no two send the same. */
let floods = 0;

export type FloodSignal = "traces" | "logs";

export class Flood {
  /** The records that the server has acknowledged. */
  acknowledged = 0;
  readonly #random = new Random(++floods);
  readonly #texts = new Texts(this.#random, 1e6);
  readonly #templates: { bytes: Buffer<ArrayBuffer>; ids: number[]; times: number[] }[];

  constructor(readonly signal: FloodSignal) {
    this.#templates = Array.from({ length: TEMPLATES }, () => {
      const bytes = Buffer.from(this.#encode());
      return { bytes, ids: offsetsOf(bytes, ID_MARK), times: offsetsOf(bytes, TIME_MARK) };
    });
  }

  /** An export that is like no earlier one, of what happened just now. */
  next(): Uint8Array<ArrayBuffer> {
    const { bytes, ids, times } = this.#random.pick(this.#templates);
    const [id, now] = [this.#random.token(ID_MARK.length), millisToNanos(Date.now())];
    for (const at of ids) bytes.write(id, at);
    times.forEach((at, index) => bytes.writeBigUInt64LE(now + BigInt(index * 20_011), at));
    return new Uint8Array(bytes);
  }

  /** Each of the `senders` posts its next export when the last is answered. */
  async send(tma1: Tma1, senders: number, goOn: () => boolean): Promise<void> {
    await Promise.all(Array.from({ length: senders }, async () => {
      while (goOn()) {
        const { status, text } = await tma1.otlp(this.signal, this.next());
        if (status !== 200) throw new Error(`An export was answered with ${status}: ${text}`);
        this.acknowledged += RECORDS_PER_EXPORT;
      }
    }));
  }

  #encode(): Uint8Array {
    const traces = Array.from({ length: RECORDS_PER_EXPORT / SPANS_PER_TRACE }, () => this.#trace()).flat();
    const read = (json: object): JsonValue => parseAsProtoJson(JSON.stringify(json));
    const [spans, logs] = [ExportTraceServiceRequestSchema, ExportLogsServiceRequestSchema];
    return this.signal === "traces"
      ? toBinary(spans, fromJson(spans, read(spansExport(traces))))
      : toBinary(logs, fromJson(logs, read(logsExport(traces.map((span) => this.#logOf(span))))));
  }

  /** A request that reads a database, calls two services and asks a model once. */
  #trace(): Record<string, unknown>[] {
    const [random, word] = [this.#random, this.#texts.word()];
    const traceId = random.token(16) + ID_MARK.toString("hex");
    const http = (): Record<string, string | number> => ({
      "http.request.method": random.pick(["GET", "POST"]),
      "http.route": `/api/${word}/{id}`,
      "url.path": `/api/${word}/${random.between(1, 1e6)}`,
      "url.scheme": "https",
      "server.address": `${word}.example.com`,
      "server.port": 443,
      "http.response.status_code": 200,
      "user_agent.original": "shop-client/4.2 (linux; x64)",
    });
    const database = (): Record<string, string | number> => ({
      "db.system.name": "postgresql",
      "db.namespace": "shop",
      "db.operation.name": "SELECT",
      "db.query.text": `SELECT id, ${this.#texts.word()}, updated_at FROM ${word} WHERE owner_id = $1 LIMIT 50`,
      "db.response.returned_rows": random.between(0, 50),
      "server.address": "db.example.com",
    });
    const chat = {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "openai",
      "gen_ai.request.model": "gpt-4o-mini",
      "gen_ai.response.model": "gpt-4o-mini-2024-07-18",
      "gen_ai.response.id": `chatcmpl-${ID_MARK}${random.token(16)}`,
      "gen_ai.conversation.id": `conversation-${random.between(1, 500)}`,
      "gen_ai.usage.input_tokens": random.size(2000, 100_000),
      "gen_ai.usage.output_tokens": random.size(200, 4000),
    };
    const rootId = random.token(16);
    return [database(), database(), http(), chat, database(), database(), http(), http()].map((attributes, index) => ({
      traceId,
      ...index === SPANS_PER_TRACE - 1 ? { spanId: rootId } : { spanId: random.token(16), parentSpanId: rootId },
      name: String(Object.values(attributes).slice(0, 2).join(" ")),
      kind: index === SPANS_PER_TRACE - 1 ? 2 : 3,
      startTimeUnixNano: TIME,
      endTimeUnixNano: TIME,
      attributes: keyValues(attributes),
    }));
  }

  #logOf({ traceId, spanId, attributes }: Record<string, unknown>): object {
    const body = { stringValue: Array.from({ length: 12 }, () => this.#texts.word()).join(" ") };
    const times = { timeUnixNano: TIME, observedTimeUnixNano: TIME };
    return { ...times, traceId, spanId, severityNumber: 9, severityText: "INFO", body, attributes };
  }
}

function offsetsOf(bytes: Buffer, mark: Buffer): number[] {
  const offsets = [];
  for (let at = -1; (at = bytes.indexOf(mark, at + 1)) >= 0;) offsets.push(at);
  return offsets;
}
