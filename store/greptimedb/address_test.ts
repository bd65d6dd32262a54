import assert from "node:assert/strict";
import { externalAddress } from "./address.ts";

Deno.test("externalAddress uses verified TLS and a database of our own unless the URL says otherwise", () => {
  const login = { user: "me", password: "p@ss" };
  assert.deepEqual(externalAddress({ databaseUrl: "postgres://me:p%40ss@db.example" }), {
    host: "db.example",
    port: 4003,
    database: "tma1",
    tls: { verify: true },
    httpUrl: "https://db.example:4000",
    writer: login,
    reader: login,
  });
  const { host, tls, httpUrl, reader } = externalAddress({
    databaseUrl: "postgres://[::1]/x",
    databaseReader: "r:a:b",
  });
  assert.deepEqual([host, tls, httpUrl, reader], ["::1", undefined, "http://[::1]:4000", {
    user: "r",
    password: "a:b",
  }]);
});

Deno.test("externalAddress names what is wrong, and never the password", () => {
  const faults = {
    "mysql://me:hunter2@db.example": /must look like/,
    "me:hunter2@db.example": /must look like/,
    "postgres://me:hunter2/x@db.example": /must look like/,
    "postgres://me:123/hunter2@db.example": /%-encoded/,
    "postgres://me:hunter2%@db.example": /%25/,
    "postgres://me:hunter2@db.example/my-db": /name its database/,
    "postgres://me:hunter2@db.example?sslmode=prefer": /sslmode/,
    "postgres://me@db.example?password=hunter2": /no options but/,
    "postgres://me:hunter2@db.example?sslrootcert=/no/such/file": /cannot be read/,
  };
  for (const [databaseUrl, cause] of Object.entries(faults)) {
    assert.throws(
      () => externalAddress({ databaseUrl }),
      ({ message }) => cause.test(message) && !/hunter2/.test(message),
    );
  }
});
