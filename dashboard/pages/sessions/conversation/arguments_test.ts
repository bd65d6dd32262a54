import { deepEqual, equal } from "node:assert/strict";
import { diffOf } from "./arguments.ts";

const signs = { added: "+", removed: "-", same: " ", heading: "#" };
const shown = (input: unknown) => diffOf(JSON.stringify(input)).map(({ kind, text }) => signs[kind] + text);

Deno.test("every agent's spelling of an edit gives the same diff", () => {
  const patch = "*** Begin Patch\n*** Update File: a.ts\n@@\n keep\n-old\n+new\n*** End Patch";
  const [before, after] = ["keep\nold", "keep\nnew"];
  const edit = [" keep", "-old", "+new"];
  deepEqual(shown({ old_string: before, new_string: after }), edit);
  deepEqual(shown({ old_str: "keep\r\nold", new_str: "keep\r\nnew" }), edit);
  deepEqual(shown({ edits: [{ oldText: before, newText: after }, { oldText: "x", newText: "" }] }), [
    ...edit,
    "#⋯",
    "-x",
  ]);
  for (
    const input of [patch, { input: patch }, { command: ["apply_patch", patch] }, {
      cmd: `apply_patch <<E\n${patch}\nE`,
    }]
  ) {
    deepEqual(shown(input), ["#Update File: a.ts", ...edit]);
  }
});

Deno.test("an applied patch is shown file by file", () => {
  const changes = {
    "a.ts": { type: "update", unified_diff: "@@ -1 +1 @@\n-old\n+new\n" },
    "b.ts": { type: "delete", content: "gone\n" },
  };
  deepEqual(shown(changes), ["#a.ts", "#@@ -1 +1 @@", "-old", "+new", "#b.ts", "-gone"]);
});

Deno.test("a written file is all additions, whatever it holds", () => {
  deepEqual(shown({ content: "*** Begin Patch\n-x\n" }), ["+*** Begin Patch", "+-x"]);
  equal(shown({ file_text: "line\n".repeat(3000) }).length, 3000);
});

Deno.test("arguments that are cut or odd give no diff", () => {
  for (const content of ['{"old_string": "a', "null", "[1]", '{"edits": [null, 3]}', ""]) {
    deepEqual(diffOf(content), []);
  }
});
