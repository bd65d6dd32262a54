import type {
  AnyValue,
  InstrumentationScope,
  KeyValue,
} from "../../proto/gen/opentelemetry/proto/common/v1/common_pb.ts";
import type { Resource } from "../../proto/gen/opentelemetry/proto/resource/v1/resource_pb.ts";
import { type Attributes, type AttributeValue, type Emitter, nanosToMillis } from "../../shared/telemetry.ts";

export function toValue(any: AnyValue | undefined): AttributeValue {
  const held = any?.value;
  switch (held?.case) {
    case "stringValue":
    case "boolValue":
      return held.value;
    case "intValue":
      return Number.isSafeInteger(Number(held.value)) ? Number(held.value) : String(held.value);
    case "doubleValue":
      return toJsonNumber(held.value);
    case "bytesValue":
      return held.value.toHex();
    case "arrayValue":
      return held.value.values.map(toValue);
    case "kvlistValue":
      return toAttributes(held.value.values);
    default:
      return null;
  }
}

/** JSON has no NaN or infinity, so those become their names. */
export function toJsonNumber(value: number): number | string {
  return Number.isFinite(value) ? value : String(value);
}

export function toAttributes(pairs: KeyValue[]): Attributes {
  const attributes: Attributes = {};
  for (const { key, value } of pairs) {
    if (key !== "__proto__") attributes[key] = toValue(value);
    else Object.defineProperty(attributes, key, { value: toValue(value), enumerable: true, configurable: true });
  }
  return attributes;
}

/** Empty unless the id has the right length and is not all zeros, which is how OTLP defines a valid one. */
export function toId(bytes: Uint8Array, length: 8 | 16): string {
  return bytes.length === length && bytes.some((byte) => byte !== 0) ? bytes.toHex() : "";
}

export function toRfc3339(nanos: bigint): string {
  const seconds = new Date(nanosToMillis(nanos)).toISOString().slice(0, 19);
  return `${seconds}.${String(nanos % 1_000_000_000n).padStart(9, "0")}Z`;
}

/** Stores keep nanoseconds in a signed 64-bit integer, whose largest value stands for infinity. */
export function isStorableTime(nanos: bigint): boolean {
  return nanos < 0x7fff_ffff_ffff_ffffn;
}

export const TIME_OUT_OF_RANGE = "a timestamp is later than the year 2262";

/** Called once for each record that is left out. */
export type Reject = (reason: string) => void;

/** @returns a function that describes each scope of the resource. */
export function emittersOf(
  origin: { resource?: Resource; schemaUrl: string },
): (scoped: { scope?: InstrumentationScope; schemaUrl: string }) => Emitter {
  const resourceAttributes = toAttributes(origin.resource?.attributes ?? []);
  const service = resourceAttributes["service.name"];
  return ({ scope, schemaUrl }) => ({
    serviceName: typeof service === "string" ? service : "",
    resourceAttributes,
    resourceSchemaUrl: origin.schemaUrl,
    scopeName: scope?.name ?? "",
    scopeVersion: scope?.version ?? "",
    scopeAttributes: toAttributes(scope?.attributes ?? []),
    scopeSchemaUrl: schemaUrl,
  });
}
