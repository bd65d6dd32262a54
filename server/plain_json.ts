/** For the routes that give scripts, as plain JSON, what a Connect service gives the dashboard. */
import {
  create,
  type DescMessage,
  fromJson,
  type JsonObject,
  type MessageInitShape,
  type MessageShape,
  toJson,
} from "@bufbuild/protobuf";
import type { Context } from "hono";
import { messageOf, UserError } from "../shared/errors.ts";

/** With snake-case names, and every field present. */
export function plain<Schema extends DescMessage>(schema: Schema, value: MessageInitShape<Schema>): JsonObject {
  return toJson(schema, create(schema, value), { useProtoFieldName: true, alwaysEmitImplicit: true }) as JsonObject;
}

/** @throws {UserError} unless the body is a JSON object. */
export async function bodyOf(c: Context): Promise<JsonObject> {
  const body = await c.req.json().catch(() => Promise.reject(new UserError("invalid JSON")));
  if (typeof body !== "object" || body === null || Array.isArray(body)) throw new UserError("Send a JSON object.");
  return body as JsonObject;
}

/** @throws {UserError} naming the field that has the wrong type. */
export function messageFrom<Schema extends DescMessage>(schema: Schema, json: JsonObject): MessageShape<Schema> {
  try {
    return fromJson(schema, json, { ignoreUnknownFields: true });
  } catch (error) {
    throw new UserError(messageOf(error));
  }
}

/** A query parameter, or 0 if it is absent. */
export function whole(c: Context, name: string): number {
  const text = c.req.query(name) ?? "";
  if (!/^\d*$/.test(text)) throw new UserError(`${name} must be a whole number, but it is "${text}".`);
  return Number(text);
}
