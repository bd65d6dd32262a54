import assert from "node:assert/strict";
import { sendHead } from "../support/raw_http.ts";
import { Tma1 } from "../support/server.ts";

const ROUTES = [
  "GET /",
  "GET /health",
  "GET /status",
  "GET /api/hooks/stream",
  "POST /api/hooks",
  "POST /api/query",
  "POST /v1/traces",
  "POST /tma1.v1.StatusService/GetStatus",
];

Deno.test("every route refuses a foreign Host or Origin", async () => {
  await using tma1 = await Tma1.start();
  const Host = `localhost:${tma1.port}`;
  const foreign = [
    { Host: `pages.example:${tma1.port}` },
    { Host: "localhost.pages.example" },
    { Host: `pages.example:${tma1.port}`, Origin: `http://pages.example:${tma1.port}` },
    { Host, Origin: "https://pages.example" },
    { Host, Origin: "http://localhost:3000" },
    { Host, Origin: "null" },
  ];
  for (const route of ROUTES) {
    for (const headers of foreign) {
      assert.equal((await sendHead(tma1.port, route, headers)).status, 403, `${route} ${JSON.stringify(headers)}`);
    }
  }
  for (const headers of [{ Host }, { Host, Origin: `http://${Host}` }, { Host: `[::1]:${tma1.port}` }]) {
    assert.equal((await sendHead(tma1.port, "GET /health", headers)).status, 200);
  }
});

Deno.test("under another name the server wants its token, as a bearer token or a password", async () => {
  await using tma1 = await Tma1.start({ TMA1_TOKEN: "open:sesame" });
  const statusWith = async (headers) =>
    (await sendHead(tma1.port, "GET /health", { Host: "desk.example", ...headers })).status;
  assert.equal(await statusWith({}), 401);
  assert.equal(await statusWith({ Authorization: "Bearer open" }), 401);
  assert.equal(await statusWith({ Authorization: "Bearer open:sesame" }), 200);
  assert.equal(await statusWith({ Authorization: `Basic ${btoa("anyone:open:sesame")}` }), 200);
  assert.equal(await statusWith({ Authorization: "Bearer open:sesame", Origin: "https://pages.example" }), 403);
});
