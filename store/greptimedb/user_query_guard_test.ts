import assert from "node:assert/strict";
import * as fc from "fast-check";
import { QueryError } from "../published/query_result.ts";
import { sql } from "../sql.ts";
import { checkedWords } from "./user_query_guard.ts";
import { runnableText } from "./user_query_text.ts";

Deno.test("checkedWords refuses all but one statement that only reads", () => {
  const refused = [
    "",
    "SELECT 1; DELETE FROM t",
    "SELECT 'a\\'; DROP TABLE t --'",
    "COPY t TO 'file'",
    "EXPLAIN ANALYZE SELECT 1",
    "WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a",
    "SELECT * INTO copy FROM t",
    "SELECT FLUSH_TABLE /* */ ('t')",
    "SELECT \"compact_table\"('t')",
    "SELECT `gc_table`('t')",
    "SELECT $$a$$",
    "SELECT 'unclosed",
    "SELECT 1 /* unclosed",
    "SELECT repeat('x', 999999999)",
    "SELECT repeat('x', 9 * 99999)",
    "SELECT generate_series(1, 1e9)",
  ];
  for (const text of refused) assert.throws(() => checkedWords(text), QueryError, text);
});

Deno.test("checkedWords takes for text what is quoted, and drops comments", () => {
  const words = checkedWords(`(SELECT 'it''s; delete', "into", lpad(a, 5, '0') -- ; DROP\r\nFROM t/*! DELETE */);`);
  assert.equal(words.join(" "), `( SELECT 'it''s; delete' , "into" , lpad ( a , 5 , '0' ) FROM t )`);
});

Deno.test("what checkedWords passes reads the same when it is put together again", async () => {
  const unit = fc.constantFrom("'", '"', "`", "\\", "-", "*", "/", ";", "\n", " ", "e", "1", ".", "x", "(", ")");
  await fc.assert(
    fc.property(fc.string({ unit }), (rest) => {
      let words;
      try {
        words = checkedWords(`SELECT ${rest}`);
      } catch (error) {
        return error instanceof QueryError;
      }
      assert.deepEqual(checkedWords(words.join(" ")), words);
    }),
    { seed: 6, numRuns: 2000 },
  );
});

Deno.test("runnableText defines the tables that are named, and limits the rows", () => {
  const run = (text: string) => runnableText(checkedWords(text), new Map([["v", sql`SELECT ${"o'k"}`]]), 10);
  assert.equal(run("SELECT a FROM V ORDER BY a"), `WITH "v" AS (SELECT 'o''k') SELECT a FROM V ORDER BY a LIMIT 10`);
  assert.equal(
    run("with recursive r as (select 1 from v limit 99) select 1 limit 99"),
    `with recursive "v" AS (SELECT 'o''k'), r as ( select 1 from v limit 99 ) select 1 limit 10`,
  );
  assert.equal(run("WITH v AS (SELECT 1) SELECT 2 FROM v LIMIT 3"), "WITH v AS ( SELECT 1 ) SELECT 2 FROM v LIMIT 3");
});
