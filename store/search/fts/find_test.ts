import * as fc from "fast-check";
import assert from "node:assert/strict";
import { matcherOf, parseTerms } from "../query.ts";
import { excerptOf } from "../snippet.ts";
import { foldCase, readableText } from "../text.ts";
import { indexPath } from "./file.ts";
import { findLeads } from "./find.ts";
import { IndexWriter } from "./writer.ts";

const PIECES = [..."abAB1 \n_.-*\"'(\0", ..."éÉİΣς数据，カー한ก\u0e34🚀\ufe0f→\u0301𐐀", "OR", " NEAR ", "\x1b[1m"];
const text = (maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength, size: "max" });

function indexOf(contents: string[]) {
  const folder = Deno.makeTempDirSync();
  const messages = contents.map((content, at) => (
    { sessionId: `s${at}`, messageId: "m", ts: 1, messageType: "user", author: "person", content }
  ));
  const [path, writer] = [indexPath(folder), new IndexWriter()];
  writer.add(path, messages);
  return { path, writer, messages, [Symbol.dispose]: () => Deno.removeSync(folder, { recursive: true }) };
}

Deno.test("the index misses no match, and names no other where it says that it is exact", async () => {
  using index = indexOf(await fc.sample(text(30), { seed: 1, numRuns: 300 }));
  let matches = 0;
  await fc.assert(
    fc.property(text(4).filter((typed) => typed.trim() !== ""), fc.constantFrom("term", "substring"), (typed, mode) => {
      const query = { terms: parseTerms(typed), mode };
      const match = matcherOf(query);
      const truth = index.messages.filter((message) => match(readableText(message))).map(({ sessionId }) => sessionId);
      const leads = findLeads(index.path, query, {});
      if (!leads) return;
      matches += truth.length;
      const named = leads.sessions.map(({ sessionId }) => sessionId);
      assert.deepEqual(leads.exact ? named : named.filter((sessionId) => truth.includes(sessionId)), truth);
    }),
    { seed: 1, numRuns: 1500 },
  );
  assert.ok(matches > 1000);
});

Deno.test("a snippet is one whole line, and what it marks is what was looked for", async () => {
  await fc.assert(
    fc.property(text(400), text(400), (before, after) => {
      const whole = `${before} NeedLe ${after}`.normalize();
      const { text, highlights } = excerptOf(whole, matcherOf({ terms: ["needle"], mode: "term" })(whole));
      assert.deepEqual(highlights.map(({ start, end }) => foldCase(text.slice(start, end))), ["needle"]);
      assert.ok(text.isWellFormed() && !/\p{Cc}/u.test(text) && text.length <= 248);
    }),
    { seed: 1 },
  );
});

Deno.test("the longest queries are within what the index takes", () => {
  const words = Array.from({ length: 490 }, (_, at) => String.fromCodePoint(0x4e00 + at));
  using index = indexOf([words.join(" "), ""]);
  for (const typed of [words.join(" "), words.join("")]) {
    for (const mode of ["term", "substring"]) {
      assert.equal(findLeads(index.path, { terms: parseTerms(typed), mode }, {}).sessions.length, 1);
    }
  }
});

Deno.test("adding again changes nothing, and a removed message is no longer found", () => {
  using index = indexOf(["otter", "otter seal"]);
  const { path, writer, messages } = index;
  const found = () => findLeads(path, { terms: ["otter"], mode: "term" }, {}).sessions.map((lead) => lead.count);
  writer.add(path, messages);
  assert.deepEqual(found(), [1, 1]);
  assert.deepEqual(writer.differing(path, [{ sessionId: "s0", messages: 1, checksum: 1 }]), ["s1"]);
  const other = { sessionId: "s1", messageId: "other", ts: 2 };
  assert.deepEqual(writer.keepOnly(path, ["s1"], [other]), [other]);
  assert.deepEqual(found(), [1]);
});
