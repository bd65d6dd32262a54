import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ConfigFile, type ConfigFormat, isBlank, type KeyPath } from "./config_file.ts";
import { JSON_FORMAT } from "./json_format.ts";
import { TOML_FORMAT } from "./toml_format.ts";

function isSubsequence(part: string, whole: string) {
  let found = 0;
  for (const unit of whole.split("")) if (unit === part[found]) found++;
  return found === part.length;
}

/** Sets, updates and removes values, as an install, a second install and an uninstall do. */
function assertReversible(format: ConfigFormat, text: string, paths: KeyPath[]) {
  const file = new ConfigFile(format, text, {});
  for (const value of ["first", { 'a "key"': ["é\\\n", 1, true] }]) {
    for (const path of paths) file.set(path, value);
    for (const path of paths) assert.deepEqual(file.get(path), value);
    assert.ok(isSubsequence(text, file.text), "only adds to the text");
    if (text.includes("\r\n")) assert.doesNotMatch(file.text, /[^\r]\n/);
  }
  for (const path of paths.toReversed()) file.remove(path);
  assert.equal(file.text, text);
}

const gap = fc.constantFrom("", "", " ", "\n", "\n  ", "\n\n\t", " // a, comment }\n", " /* , ] */ ", " // c  \n  ");
const spaced = (inner: fc.Arbitrary<string>) => fc.tuple(gap, inner, gap).map((parts) => parts.join(""));
const scalar = fc.constantFrom("1.0", "null", '"http://a/*b*/,"', '"\\u00e9 日本 🙂"', "[ ]", '{"x" : {}}');

function holder(brackets: string, members: fc.Arbitrary<string>[]) {
  return fc.tuple(gap, ...members.map((member) => fc.option(spaced(member), { freq: 2 }))).map(([inside, ...members]) =>
    brackets[0] + (members.filter(Boolean).join(",") || inside) + brackets[1]
  );
}
const keyed = (key: string, value: fc.Arbitrary<string>) => spaced(value).map((text) => `"${key}":${text}`);

Deno.test("a JSON edit is undone byte for byte, whatever the layout", async () => {
  const document = spaced(holder("{}", [
    keyed("a", scalar),
    keyed("env", holder("{}", [keyed("b", scalar), keyed("c", scalar)])),
    keyed("hooks", holder("{}", [keyed("Stop", holder("[]", [scalar, scalar]))])),
  ]));
  await fc.assert(
    fc.property(document, fc.boolean(), (lf, crlf) => {
      fc.pre(!isBlank(lf));
      const text = crlf ? lf.replaceAll("\n", "\r\n") : lf;
      const stops = new ConfigFile(JSON_FORMAT, text, {}).get(["hooks", "Stop", "length"]) as number ?? 0;
      assertReversible(JSON_FORMAT, text, [["hooks", "Stop", stops], ["hooks", "Go", 0], ["env", "X"], ["env", "Y"]]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

Deno.test("a TOML edit is undone byte for byte, however the table is written", async () => {
  const filler = fc.constantFrom("", "\n", "# about what follows\n", "\n\n  # [otel]\n");
  const top = fc.constantFrom("", 'model = "x" # mine\n', "big = 9007199254740993\n", 's = """\n[otel]\n"""\n');
  const table = fc.constantFrom(
    "",
    "[otel]\n",
    '[otel] # mine\nenvironment = "dev"   # mine\n',
    '["otel"]\n  tags = [\n1,\n]\n[otel.extra]\nx = 1\n',
    "[otel.extra]\nx = 1\n",
    'otel.environment = "dev"\n',
    "otel.extra.x = { y = 1 }\n",
    "otel = {}\n",
    "otel = { }\n",
    "otel = { extra = { x = 1 } }\n",
  );
  const rest = fc.constantFrom("", '[projects."/a b"]\nx = 1979-05-27\n', "[[list]]\notel = 1\n", "[servers.mine]\n");
  await fc.assert(
    fc.property(fc.tuple(filler, top, table, filler, rest, filler), fc.boolean(), fc.boolean(), (parts, crlf, trim) => {
      const lf = trim ? parts.join("").trimEnd() : parts.join("");
      fc.pre(!isBlank(lf));
      const text = crlf ? lf.replaceAll("\n", "\r\n") : lf;
      assertReversible(TOML_FORMAT, text, [["otel", "one"], ["otel", "two"], ["servers", "tma1", "command"]]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

Deno.test("JSON is added in the file's own indentation", () => {
  const file = new ConfigFile(JSON_FORMAT, '{\n\t"model": "x" // mine\n}\n', {});
  file.set(["env", "A"], "1");
  assert.equal(file.text, '{\n\t"model": "x", // mine\n\t"env": {\n\t\t"A": "1"\n\t}\n}\n');
});

Deno.test("a value is removed from among the user's later additions", () => {
  const cases: [ConfigFormat, string, string][] = [
    [JSON_FORMAT, '{\n  "t": {\n    "ours": 1,\n    "b": 2\n  }\n}', '{\n  "t": {\n    "b": 2\n  }\n}'],
    [JSON_FORMAT, '{"t": { // mine\n"ours": 1 }}', '{"t": { // mine\n }}'],
    [JSON_FORMAT, '{"t": {"ours": 0}, "t": {"a": 1, "ours": 1}}', '{"t": {"ours": 0}, "t": {"a": 1}}'],
    [TOML_FORMAT, "a = 1\n\n[t]\nours = 1\n\n[later]\nb = 2\n", "a = 1\n\n[later]\nb = 2\n"],
    [TOML_FORMAT, "[t]\nours = 1\nb = 2\n", "[t]\nb = 2\n"],
    [TOML_FORMAT, "t = { ours = 1, b = 2 }\n", "t = { b = 2 }\n"],
    [TOML_FORMAT, "[t]\nb = 2\n\n[t.ours.inner]\nc = 3\n", "[t]\nb = 2\n"],
  ];
  for (const [format, before, after] of cases) {
    const file = new ConfigFile(format, before, {});
    file.remove(["t", "ours"]);
    assert.equal(file.text, after);
  }
});
