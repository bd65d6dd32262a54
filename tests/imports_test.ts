import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const EVENTS = "perception/events.ts";

/** What each folder may import besides itself. The command line may import anything. */
const ALLOWED = {
  server: ["adapters/", "perception/", "store/", "proto/", "shared/"],
  adapters: [EVENTS, "proto/", "shared/"],
  store: [EVENTS, "proto/gen/opentelemetry/", "shared/"],
  mcp: ["proto/", "shared/"],
  dashboard: ["proto/", "shared/"],
  shared: [EVENTS, "package.json"],
  perception: ["shared/recent_map.ts"],
  proto: [],
};

function sourcesIn(folder) {
  return globSync(`${folder}/**/*.{ts,tsx}`, { cwd: ROOT }).filter((file) => !/_test\.tsx?$/.test(file))
    .map((file) => ({ file, text: Deno.readTextFileSync(join(ROOT, file)) }));
}

Deno.test("each folder imports only what the architecture allows", () => {
  const violations = [];
  let imports = 0;
  for (const [folder, allowed] of Object.entries(ALLOWED)) {
    for (const { file, text } of sourcesIn(folder)) {
      for (const [, specifier] of text.matchAll(/(?:from |import\(?\s*)"(\.[^"]*)"/g)) {
        const target = join(dirname(file), specifier);
        imports++;
        if (![`${folder}/`, ...allowed].some((prefix) => target.startsWith(prefix))) {
          violations.push(`${file} → ${target}`);
        }
      }
    }
  }
  assert.ok(imports > 100);
  assert.deepEqual(violations, []);
});

Deno.test("perception has no package, no I/O and no clock", () => {
  const impure = sourcesIn("perception").filter(({ text }) => /from "[^.]|\bDeno\.|Date\.now|new Date\(\)/.test(text));
  assert.deepEqual(impure.map(({ file }) => file), []);
});
