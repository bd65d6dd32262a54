import { externalAddress } from "../store/greptimedb/address.ts";
import { Wire } from "../store/greptimedb/wire.ts";
import { storeSuite } from "./support/store_suite.ts";

const url = Deno.env.get("TMA1_TEST_DATABASE_URL");

Deno.test("the store suite on DuckDB", (t) => storeSuite(t, {}));

Deno.test("the store suite on the GreptimeDB at TMA1_TEST_DATABASE_URL", { ignore: !url }, async (t) => {
  // A database of its own, so that nothing on the server is touched.
  const database = `tma1_test_${crypto.randomUUID().slice(0, 8)}`;
  const databaseUrl = Object.assign(new URL(url!), { pathname: database }).href;
  try {
    await storeSuite(t, {
      TMA1_DATABASE_URL: databaseUrl,
      TMA1_DATABASE_HTTP_URL: Deno.env.get("TMA1_TEST_DATABASE_HTTP_URL") ?? "",
      TMA1_DATABASE_READER: Deno.env.get("TMA1_TEST_DATABASE_READER") ?? "",
    });
  } finally {
    const wire = new Wire({ ...externalAddress({ databaseUrl }), database: "public" });
    await wire.run({ text: `DROP DATABASE IF EXISTS ${database}`, parameters: [] }).finally(() => wire.close());
  }
});
