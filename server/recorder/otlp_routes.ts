import { transfer } from "comlink";
import { Hono } from "hono";
import type { OtlpEncoding } from "../../adapters/otlp/decode.ts";
import { messageOf } from "../../shared/errors.ts";
import type { Signal } from "../../shared/telemetry.ts";
import type { ReadExport } from "../read_export.ts";
import type { Recorder } from "./recorder.ts";

const MEDIA_TYPES: Record<OtlpEncoding, string> = { protobuf: "application/x-protobuf", json: "application/json" };

export const OTLP_PATHS = ["/v1/:signal{logs|traces|metrics}", "/v1/otlp/v1/:signal{logs|traces|metrics}"];

export function otlpRoutes(recorder: Recorder): Hono {
  return new Hono().on("ALL", OTLP_PATHS, async ({ req }) => {
    const request = req.raw;
    if (request.method !== "POST") return otlpError(request, 405, "OTLP is sent with POST.");
    const encoding = encodingOf(request);
    if (!encoding) {
      return otlpError(request, 415, `Content-Type must be ${Object.values(MEDIA_TYPES).join(" or ")}.`);
    }
    const compression = request.headers.get("content-encoding")?.toLowerCase() || "identity";
    if (!["gzip", "identity"].includes(compression)) {
      return otlpError(request, 415, `Content-Encoding must be gzip or absent, but it is "${compression}".`);
    }

    const body = await request.bytes();
    const signal = req.param("signal") as Signal;
    const sent = { signal, encoding, gzip: compression === "gzip", body, host: recorder.store.host };
    const read = await recorder.otlpWorker.use<ReadExport>((worker) =>
      worker.readExport(transfer(sent, [body.buffer]))
    );
    if ("error" in read) return otlpError(request, read.status, read.error);
    try {
      await recorder.write(read.batch);
    } catch (error) {
      return otlpError(request, 503, `The export could not be stored: ${messageOf(error)}`);
    }
    return new Response(read.reply, { headers: { "content-type": MEDIA_TYPES[encoding] } });
  });
}

/** A failure as OTLP/HTTP words it: a `Status` in the request's own encoding, and when to retry if that may help. */
export async function otlpError(request: Request, status: number, message: string): Promise<Response> {
  // Loaded late, because a server that refuses nothing has no use for the schema on this thread.
  const { encodeOtlpError } = await import("../../adapters/otlp/reply.ts");
  const encoding = encodingOf(request) ?? "json";
  const headers = new Headers({ "content-type": MEDIA_TYPES[encoding] });
  if (status === 503) headers.set("retry-after", "1");
  if (status === 405) headers.set("allow", "POST");
  return new Response(encodeOtlpError(encoding, message), { status, headers });
}

function encodingOf(request: Request): OtlpEncoding | undefined {
  const mediaType = request.headers.get("content-type")?.split(";")[0]?.trim().toLowerCase();
  if (mediaType === MEDIA_TYPES.json) return "json";
  return mediaType === MEDIA_TYPES.protobuf || mediaType === "application/protobuf" ? "protobuf" : undefined;
}
