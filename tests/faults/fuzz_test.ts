/** The parsers of short texts. Those of transcripts, hooks, OTLP and SQL have property tests of their own. */
import * as fc from "fast-check";
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { threadCpuUsage } from "node:process";
import { fileURLToPath } from "node:url";
import { patchedPaths, shellUse } from "../../adapters/common/shell_use.ts";
import { ConfigFile } from "../../adapters/wiring/config_file.ts";
import { instructionsEdit } from "../../adapters/wiring/instructions_edit.ts";
import { JSON_FORMAT } from "../../adapters/wiring/json_format.ts";
import { TOML_FORMAT } from "../../adapters/wiring/toml_format.ts";
import { BuildRecorder } from "../../cli/build/build_recorder.ts";
import { parseTime } from "../../cli/usage/parse_time.ts";
import { readCommand } from "../../perception/shell/read_command.ts";
import { readOutput } from "../../perception/shell/read_output.ts";
import { isUserError } from "../../shared/errors.ts";
import { remoteKeyOf } from "../../shared/project/remote.ts";
import { redact } from "../../shared/redact.ts";
import { parseOverrides } from "../../store/prices/overrides.ts";
import { matcherOf, parseTerms } from "../../store/search/query.ts";
import { SEED, times } from "./support/scale.ts";

/** At this length a linear parser takes milliseconds of CPU time, and a quadratic one many seconds. */
const PUMPED_CHARS = 200_000;
const MAX_CPU_MS = 2000;

const OUTPUTS = globSync(fileURLToPath(new URL("../fixtures/build_output/*.txt", import.meta.url))).sort()
  .map((path) => readFileSync(path, "utf8"));
const COMMANDS = [
  `cd "a b" && FOO=1 npx tsc -p . 2>&1 | tail -n 5 > out; echo $(date) 'x' \\\n y # done`,
  "cat <<'EOF' > a.ts\ntext\nEOF\nsed -n 1,5p a.ts || (cargo test &)",
  "cd shop && apply_patch <<EOF\n*** Update File: a.ts\n*** Move to: b.ts\nEOF",
];

function edit(format, text: string) {
  const file = new ConfigFile(format, text, {});
  try {
    file.set(["hooks", "tma1"], "ours");
  } catch (error) {
    // What cannot be edited must be left as it was.
    assert.equal(file.text, text);
    throw error;
  }
  assert.equal(file.get(["hooks", "tma1"]), "ours");
}

const refusal = (error: Error) => !(error instanceof assert.AssertionError || error instanceof TypeError);

const PARSERS: Record<string, { samples: string[]; parse(text: string): unknown; mayRefuse?(error: Error): boolean }> =
  {
    "a hook's shell command": { samples: COMMANDS, parse: (text) => [shellUse(text, "/a"), patchedPaths(text, "/a")] },
    "the steps of a shell command": { samples: COMMANDS, parse: (text) => readCommand(text.slice(0, 2048), "/a") },
    "a tool's output": { samples: OUTPUTS, parse: (text) => assert.ok((readOutput(text).error ?? "").length <= 160) },
    "a build's output": {
      samples: OUTPUTS,
      parse(text) {
        const options = { cwd: "/code/shop", watch: false, debounceMs: 60_000, keeps: () => true };
        const steps = [];
        const recorder = new BuildRecorder(options, (step) => steps.push(step));
        recorder.push("stderr", new TextEncoder().encode(text));
        recorder.finish(1);
        assert.equal(steps.at(-1).exitCode, 1);
      },
    },
    "JSON settings": {
      samples: ['\ufeff{\r\n  // mine\r\n  "hooks": { "Stop": [1, {"a": "\\u00e9"}], /* c */ },\r\n  "env": {}\r\n}'],
      parse: (text) => edit(JSON_FORMAT, text),
      mayRefuse: refusal,
    },
    "TOML settings": {
      samples: [
        '# mine\nmodel = "a"\nhooks.x = { y = [1, 2] }\n[[a.b]]\nc = """\n[hooks]\n"""\n',
        "[hooks]\na = 1 # c\n",
      ],
      parse: (text) => edit(TOML_FORMAT, text),
      mayRefuse: refusal,
    },
    "an instruction file": {
      samples: ["# Mine\r\n\r\n<!-- tma1:start -->\r\nold\r\n<!-- tma1:end -->\r\nMore\r\n", "# Mine\n\n"],
      parse(text) {
        const { apply } = instructionsEdit("AGENTS.md");
        assert.equal(apply(apply(text)), apply(text));
      },
      mayRefuse: (error) => /one line/.test(error.message),
    },
    "a search query": {
      samples: ['"connection pool" time-out run("x") “İstanbul straße” 数据库 a.*b'],
      parse: (text) =>
        assert.ok(matcherOf({ terms: parseTerms(text), mode: "substring" })(text.toWellFormed().normalize())),
      mayRefuse: isUserError,
    },
    "a git config": {
      samples: [
        '[remote "origin"]\n\turl = https://a:b@example.com:8/x/y.git # c\n[remote "b"]\nurl="git@example.com:x/y"',
      ],
      parse: remoteKeyOf,
    },
    "prices.json": {
      samples: ['{"gpt-5": {"input": 1.5, "output": 2e1}, "mine": "gpt-5", "b": [{"input": 0, "output": 1}]}'],
      parse: (text) => parseOverrides(text, "prices.json"),
      mayRefuse: isUserError,
    },
    "a time": {
      samples: ["2026-03-08T14:30+02:00", "2026-03", "12h", "yesterday"],
      parse: (text) => assert.ok(Number.isFinite(parseTime("since", text, Temporal.Now.zonedDateTimeISO()).start)),
      mayRefuse: isUserError,
    },
    "text to redact": {
      samples: [
        'DB_PASSWORD=hunter2x --token "a1b2c3d4e5f6g7" {\\"api_key\\": \\"Zx81kq0PwTT3\\"} curl -u a:b1c2 https://u:p4ss@h',
        "Bearer eyJabcdefghijk.eyabcdefghij.x sk-ant-abcdefghij0123456789 Cookie: a=1; -----BEGIN PRIVATE KEY-----\nMIIB\n",
      ],
      parse: redact,
    },
  };

/** A sample with a piece of itself, or any text, put in a few places. The first piece is repeated to `length`. */
function mutations(samples: string[], length: number) {
  const piece = fc.oneof(
    { weight: 3, arbitrary: fc.tuple(fc.nat(), fc.integer({ min: 1, max: 12 })) },
    fc.string({ unit: "binary", minLength: 1, maxLength: 3 }),
  );
  const splices = fc.array(fc.tuple(fc.nat(), fc.nat(4), piece), { minLength: 1, maxLength: 4 });
  return fc.tuple(fc.constantFrom(...samples), splices).map(([sample, splices]) =>
    splices.reduceRight((text, [place, cut, piece], index) => {
      const added = typeof piece === "string" ? piece : sample.slice(piece[0] % sample.length).slice(0, piece[1]);
      const at = place % (text.length + 1);
      return text.slice(0, at) + added.padEnd(index === 0 ? length : 0, added) + text.slice(at + cut);
    }, sample)
  );
}

for (const [name, { samples, parse, mayRefuse }] of Object.entries(PARSERS)) {
  Deno.test(`${name} is read or refused in linear time, however it is damaged`, async () => {
    const holds = (text: string) => {
      const before = threadCpuUsage();
      try {
        parse(text);
      } catch (error) {
        if (!mayRefuse?.(error)) throw error;
      }
      assert.ok(threadCpuUsage(before).user / 1000 < MAX_CPU_MS, "it took too long");
    };
    for (const [length, numRuns] of [[0, times(300, 5000)], [PUMPED_CHARS, times(15, 300)]]) {
      await fc.assert(fc.property(mutations(samples, length), holds), { seed: SEED, numRuns, endOnFailure: true });
    }
  });
}
