import { storeSuite } from "../support/store_suite.ts";
import { startDataFusion } from "./support/datafusion.ts";

Deno.test("the store suite, with GreptimeDB's SQL run by DataFusion", async (t) => {
  await using dataFusion = await startDataFusion();
  await storeSuite(t, dataFusion.env("suite"), false);
});
