import assert from "node:assert/strict";
import { encodeOtlpError, encodeOtlpReply } from "./reply.ts";

const text = (bytes: Uint8Array) => new TextDecoder().decode(bytes);

Deno.test("a full success is an empty message", () => {
  assert.equal(encodeOtlpReply("logs", "protobuf", 0, "").length, 0);
  assert.equal(text(encodeOtlpReply("metrics", "json", 0, "")), "{}");
});

Deno.test("a partial success counts what was rejected under the signal's own name", () => {
  assert.equal(
    text(encodeOtlpReply("traces", "json", 2, "no")),
    '{"partialSuccess":{"rejectedSpans":"2","errorMessage":"no"}}',
  );
  assert.equal(encodeOtlpReply("logs", "protobuf", 2, "no").toHex(), "0a06080212026e6f");
});

Deno.test("an error is a google.rpc.Status", () => {
  assert.equal(text(encodeOtlpError("json", "no")), '{"message":"no"}');
  assert.equal(encodeOtlpError("protobuf", "no").toHex(), "12026e6f");
});
