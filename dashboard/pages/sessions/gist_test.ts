import { equal } from "node:assert/strict";
import { gistOf } from "./gist.ts";

Deno.test("a gist is the most telling argument, wherever the JSON was cut", () => {
  const json = JSON.stringify({ mode: "fast", limit: 3, pattern: 'say "hi"\u0001' });
  equal(gistOf(json), 'say "hi"\u0001');
  for (let cut = 3; cut < 8; cut++) equal(gistOf(json.slice(0, -cut)), 'say "hi"');
  equal(gistOf(json.slice(0, 20)), "fast");
  for (const [content, gist] of [["{}", ""], ['{"n":1}', '{"n":1}'], ["ls", "ls"]]) equal(gistOf(content!), gist);
});
