import assert from "node:assert/strict";
import { refusalOf } from "./access.ts";

Deno.test("refusalOf wants the token from another machine, whatever Host it claims", () => {
  const settings = { host: "0.0.0.0", token: "sesame" };
  const from = (peer, headers) => refusalOf(new Request("http://localhost/", { headers }), peer, settings)?.status;
  assert.equal(from("192.0.2.7", { host: "localhost" }), 401);
  assert.equal(from("192.0.2.7", { host: "localhost", authorization: "Bearer sesame" }), undefined);
  assert.equal(from("127.0.0.1", { host: "localhost" }), undefined);
});
