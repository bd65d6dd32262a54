/** Each rule's fault, planted in a real repository under a real server, beside innocent work that looks like it. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { RULES } from "../../perception/rules/registry.ts";
import { Tma1 } from "../support/server.ts";
import { ShopSession } from "../support/shop_session.ts";

type Work = (session: ShopSession) => Promise<unknown>;

const FILES = {
  ".gitignore": "dist/",
  "src/cart.ts": "cart",
  "src/tax.ts": "tax",
  "src/lib.rs": "lib",
  "shop/cart.py": "",
};
const TS_ERROR = "src/cart.ts(4,7): error TS2322: Type 'string' is not assignable to type 'number'.";
const PYTEST = "E   assert 8 == 15\nFAILED tests/test_cart.py::test_total - assert 8 == 15\n1 failed in 0.02s";

const fail = (session: ShopSession, command: string, output: string) =>
  session.tool("Bash", { command }, { error: `Exit code 1\n${output}` });
const run = (session: ShopSession, command: string, stdout = "") =>
  session.tool("Bash", { command }, { tool_response: { stdout } });

const times =
  (count: number, work: (session: ShopSession, round: number) => Promise<unknown>): Work => async (session) => {
    for (let round = 0; round < count; round++) await work(session, round);
  };
const inOrder = (...works: Work[]): Work => times(works.length, (session, index) => works[index]!(session));

const sensed = (session: ShopSession, file: string) =>
  session.rows(`SELECT 1 FROM tma1_external_changes WHERE file_path = '${session.root}/${file}'`);
const byHand = (file: string): Work => async (session) => {
  await sleep(20);
  session.write({ [file]: "by hand" });
  await sensed(session, file);
};
const read = (file: string): Work => (session) => session.read(file);
const edit = (file: string): Work => (session) => session.edit(file, crypto.randomUUID());
const byPeer = (file: string): Work => (session) =>
  session.edit(file, "a peer's", { session_id: `peer-of-${session.id}` });

/** Main-thread requests of these sizes, in a window of 200,000 tokens. */
const requests = (...sizes: number[]): Work => async (session) => {
  await session.hook("Stop", { context_window: { context_window_size: 200_000 } });
  const lines = sizes.map((size, index) => {
    const usage = { input_tokens: 10, cache_read_input_tokens: size, output_tokens: 10 };
    const id = `${session.id}-${index}`;
    const message = {
      id,
      model: "claude-sonnet-4-6",
      role: "assistant",
      content: [{ type: "text", text: "Hm" }],
      usage,
    };
    const timestamp = new Date(Date.now() + index);
    return `${JSON.stringify({ type: "assistant", uuid: id, sessionId: session.id, timestamp, message })}\n`;
  });
  session.tma1.write(`.claude/projects/shop/${session.id}.jsonl`, lines.join(""));
  await session.rows(`SELECT 1 FROM tma1_llm_calls WHERE session_id = '${session.id}'`, sizes.length);
};

const FAULTS: [kind: string, fault: string, plant: Work][] = [
  ["repeated_failed_build", "one build fails three times", times(3, (s) => fail(s, "make", "make: *** No rule"))],
  [
    "repeated_failed_build",
    "it does so under other spellings, with a pass of something else between",
    inOrder(
      (s) => fail(s, "npm run build", "Error: no config"),
      (s) => run(s, "npm run lint"),
      (s) => fail(s, `cd ${s.root} && npm run build 2>&1`, "Error: no config"),
      (s) => fail(s, "CI=1 npm run build", "Error: no config"),
    ),
  ],
  [
    "build_broken_after_my_edit",
    "an edit breaks tsc",
    inOrder(edit("src/cart.ts"), (s) => fail(s, "npx tsc", TS_ERROR)),
  ],
  [
    "build_broken_after_my_edit",
    "an edit breaks cargo",
    inOrder(
      edit("src/lib.rs"),
      (s) => fail(s, "cargo build", "error[E0425]: cannot find value `x`\n --> src/lib.rs:2:5"),
    ),
  ],
  [
    "build_broken_after_my_edit",
    "an edit breaks a build that the agent does not run",
    inOrder(
      edit("src/cart.ts"),
      (s) =>
        s.tma1.run(["build", "--", "node", "-e", `console.log(${JSON.stringify(TS_ERROR)}); process.exit(2)`], {
          cwd: s.root,
        }),
    ),
  ],
  [
    "test_stuck",
    "one test fails through three fixes, under three commands",
    times(
      3,
      (s, round) => inOrder(edit("shop/cart.py"), () => fail(s, `pytest ${["", "-x", "tests"][round]}`, PYTEST))(s),
    ),
  ],
  [
    "test_stuck",
    "it does so behind a pipe",
    times(3, inOrder(edit("shop/cart.py"), (s) => run(s, "pytest | tail", PYTEST))),
  ],
  [
    "stale_file_view",
    "an edit lands on a person's",
    inOrder(read("src/cart.ts"), byHand("src/cart.ts"), edit("src/cart.ts")),
  ],
  [
    "stale_file_view",
    "it does so after a read through the shell",
    inOrder((s) => run(s, "sed -n 1,40p src/cart.ts"), byHand("src/cart.ts"), edit("src/cart.ts")),
  ],
  ["human_modified_during_session", "a person changes a file", byHand("src/tax.ts")],
  ["human_modified_during_session", "a person adds one in a new folder", byHand("docs/plan.md")],
  ["peer_edit_conflict", "a peer changes a file that was read", inOrder(read("src/cart.ts"), byPeer("src/cart.ts"))],
  ["peer_edit_conflict", "a peer changes a file that was edited", inOrder(edit("src/cart.ts"), byPeer("src/cart.ts"))],
  ["tool_loop", "one call repeats", times(4, read("src/cart.ts"))],
  ["tool_loop", "two calls take turns", times(3, inOrder(read("src/cart.ts"), (s) => run(s, "git diff", "same")))],
  ["context_pressure", "the window fills", requests(20_000, 160_000)],
];

const INNOCENT: [what: string, work: Work][] = [
  ["a grep finds nothing, three times", times(3, (s) => fail(s, "grep -r TODO src", ""))],
  [
    "the user interrupts three builds",
    times(3, (s) => s.tool("Bash", { command: "make" }, { error: "Interrupted by user" })),
  ],
  [
    "a build fails twice, passes, and fails",
    inOrder(times(2, (s) => fail(s, "make", "no")), (s) => run(s, "make"), (s) => fail(s, "make", "no")),
  ],
  [
    "a build fails in a file that the agent only read",
    inOrder(read("src/cart.ts"), edit("src/tax.ts"), (s) => fail(s, "tsc", TS_ERROR)),
  ],
  [
    "a new test fails first",
    inOrder(edit("tests/test_cart.py"), (s) => fail(s, "pytest", `${PYTEST}\ntests/test_cart.py:3: AssertionError`)),
  ],
  [
    "the agent's formatter rewrites a file",
    inOrder(
      read("src/cart.ts"),
      (s) => s.tool("Bash", { command: "npm run fmt" }, { work: () => s.write({ "src/cart.ts": "tidy" }) }),
      (s) => sensed(s, "src/cart.ts"),
      edit("src/cart.ts"),
    ),
  ],
  [
    "a person's change is read before the edit",
    inOrder(byHand("src/cart.ts"), read("src/cart.ts"), edit("src/cart.ts")),
  ],
  ["a peer works on another file", inOrder(edit("src/cart.ts"), byPeer("src/tax.ts"), (s) => sensed(s, "src/tax.ts"))],
  [
    "the same tools run over twelve files",
    times(12, (s, round) => inOrder(read(`src/${round}.ts`), edit(`src/${round}.ts`))(s)),
  ],
  ["a deployment is polled", times(6, (s) => run(s, "sleep 5 && gh run view 7", "in progress"))],
  ["fifty small requests add up", requests(...Array(50).fill(20_000))],
];

Deno.test("planted faults are found, and work that looks like them is not", async (t) => {
  assert.deepEqual(new Set(FAULTS.map(([kind]) => kind)), new Set(RULES.map(({ kind }) => kind)));
  await using tma1 = new Tma1();
  tma1.write(".claude/projects/shop/.keep", "");
  await tma1.start();

  async function play(name: string, work: Work, check: (session: ShopSession) => unknown) {
    await t.step(name, async () => {
      const session = new ShopSession(tma1, FILES, crypto.randomUUID());
      using _files = session.scratch;
      await session.hook("SessionStart", { source: "startup" });
      await work(session);
      await check(session);
      for (const session_id of [session.id, `peer-of-${session.id}`]) await session.hook("SessionEnd", { session_id });
    });
  }

  for (const [kind, fault, plant] of FAULTS) {
    await play(`${kind}: ${fault}`, plant, async (session) => {
      if (!session.heard.join().includes(kind)) await session.told(new RegExp(kind));
    });
  }
  for (const [what, work] of INNOCENT) {
    await play(`nothing is said when ${what}`, work, async (session) => {
      await session.hook("Stop");
      await session.hook("UserPromptSubmit", { prompt: "Go on" });
      assert.doesNotMatch(session.heard.join(), /anomalies:/);
    });
  }
});
