import type { JsonValue } from "@bufbuild/protobuf";
import { parseJson } from "../../shared/parse_json.ts";

// These run on JSON text. A quote that follows a letter always ends a string, so neither can match inside one.
const ID_FIELD = /([a-z](?:Id|_id)"\s*:\s*")([^"\\]+)"/g;
const LONG_INTEGER = /([a-z]"\s*:\s*)(-?\d{16,})(?=\s*[,}])/g;

const HEX = /^(?:[\da-f]{2})+$/i;
const BASE64_ID = /^(?:[\w+/-]{22}==|[\w+/-]{11}=)$/;
/** One byte long, so that only the record that holds it is refused. */
const INVALID_ID = "AA==";

const SURROGATE = /\\ud[89a-f]/i;
const LONE_SURROGATE = /\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)/gi;

/**
 * Parses OTLP/JSON into standard protobuf JSON: ids go from hex to base64, 64-bit numbers keep every digit, and half
 * a character, left by an exporter that cut a string short, becomes U+FFFD.
 */
export function parseAsProtoJson(text: string): JsonValue {
  const whole = SURROGATE.test(text) ? text.replace(LONE_SURROGATE, (kept, lone) => lone ? "\ufffd" : kept) : text;
  const standard = whole.replace(ID_FIELD, (_, key, id) => `${key}${toBase64(id)}"`).replace(LONG_INTEGER, '$1"$2"');
  return parseJson(standard) as JsonValue;
}

function toBase64(id: string): string {
  if (HEX.test(id)) return Uint8Array.fromHex(id).toBase64();
  // What a generic protobuf library writes.
  return BASE64_ID.test(id) ? id : INVALID_ID;
}
