import assert from "node:assert/strict";
import { MINUTE, SHOP, Stage } from "../tests/support/stage.ts";
import type { ChangeEvent } from "./events.ts";

const by = ({ attribution, sessionId }: ChangeEvent) => sessionId ?? attribution;

Deno.test("a change is the agent's throughout a slow command or a wait for permission, and just after", () => {
  const stage = new Stage();
  const agent = stage.agent("a");
  for (const begin of [() => agent.beginShell("npm run format"), () => agent.beginEdit("cart.ts")]) {
    const end = begin();
    stage.wait(20 * MINUTE);
    assert.equal(by(stage.change("cart.ts")), "a");
    end();
    assert.equal(by(stage.change("cart.ts", { ts: stage.now + 200 })), "a");
    assert.equal(by(stage.change("cart.ts")), "human");
  }
});

Deno.test("a change is the human's during calls that cannot have made it", () => {
  const stage = new Stage();
  const agent = stage.agent("a");
  agent.beginShell("sleep 60; cat cart.ts | grep total 2>/dev/null; git status");
  agent.beginEdit("other.ts");
  agent.begin({ toolName: "AskUserQuestion", action: "other" });
  stage.agent("b", { ...SHOP, root: "/code/shop-fix" }).beginShell("npm run format");
  assert.equal(by(stage.change("cart.ts")), "human");
});

Deno.test("a call that never ends claims nothing after its turn", () => {
  for (const hook of ["Stop", "Interrupt", "UserPromptSubmit", "PostToolBatch", "SessionEnd"]) {
    const stage = new Stage();
    const agent = stage.agent("a");
    agent.beginShell("rm -rf build");
    agent.beginEdit("cart.ts");
    agent.hook(hook);
    assert.equal(by(stage.change("cart.ts")), "human", hook);
  }
});

Deno.test("an edit that the agent moved on from claims nothing", () => {
  const stage = new Stage();
  const agent = stage.agent("a");
  agent.beginEdit("cart.ts");
  stage.wait(5000);
  agent.read("other.ts");
  assert.equal(by(stage.change("cart.ts")), "human");
});

Deno.test("one agent's long command does not hide what another's edit or command names", () => {
  const stage = new Stage();
  stage.agent("a").beginShell("npm test");
  const other = stage.agent("b", SHOP, "codex");
  const end = other.beginEdit("cart.ts");
  assert.equal(stage.change("cart.ts").agentSource, "codex");
  assert.equal(by(stage.change("coverage.json")), "a");
  end();
  other.beginShell("echo x > notes.md && git commit -am Notes");
  assert.equal(by(stage.change("notes.md")), "b");
  assert.equal(by(stage.change(undefined, { changeType: "git_commit" })), "b");
  assert.equal(by(stage.change("unnamed.ts")), "agent");
});

Deno.test("of two quick edits of one file, each change goes to its own agent", () => {
  const stage = new Stage();
  const [first, second] = [stage.agent("a"), stage.agent("b")];
  first.edit("cart.ts");
  const ts = stage.now;
  second.edit("cart.ts");
  assert.equal(by(stage.change("cart.ts", { ts })), "a");
  assert.equal(by(stage.change("cart.ts", { ts: stage.now - 500 })), "b");
});

Deno.test("while a background command may be running, the human is not blamed", () => {
  const stage = new Stage();
  stage.agent("a").beginShell("npm run codegen", { background: true })();
  assert.equal(by(stage.change("schema.ts")), "unknown");
  stage.wait(11 * MINUTE);
  assert.equal(by(stage.change("schema.ts")), "human");
});

Deno.test("what changes while an MCP tool runs is the human's only if the tool is one that reads", () => {
  const expected = {
    mcp__serena__create_text_file: "agent",
    mcp__playwright__browser_take_screenshot: "agent",
    mcp__shadcn__add_component: "unknown",
    "prisma-migrate_dev": "unknown",
    mcp__linear__list_issues: "human",
    AskUserQuestion: "human",
  };
  for (const [toolName, attribution] of Object.entries(expected)) {
    const stage = new Stage();
    const end = stage.agent().begin({ toolName, action: "other" });
    assert.equal(stage.change("src/a.ts").attribution, attribution, toolName);
    end();
    assert.equal(stage.change("src/b.ts").attribution, "human", toolName);
  }
});

Deno.test("a program that mostly looks explains a change when it is told to write", () => {
  const writers = [
    "sort -uo a a",
    "git diff --output=a",
    `awk '{print > "a"}' b`,
    "uniq b a",
    "sed -n 'w a' b",
    "out=$(make a)",
  ];
  const lookers = ["sort -u a", "git diff a", "awk '$1 > 2 {print}' a", "uniq -c a", "sed -n '/new /p' a", "ls $(pwd)"];
  for (const command of [...writers, ...lookers]) {
    const stage = new Stage();
    stage.agent().beginShell(command);
    assert.equal(stage.change("a").attribution, writers.includes(command) ? "agent" : "human", command);
  }
});

Deno.test("an agent in another checkout made a change if its command leads into this one", () => {
  const leading = ["cd ../shop && make", "git -C ../../code/shop pull", "touch ~/shop/a", "cd $HOME/code/shop; make"];
  for (const command of [...leading, "make -C src/shop", "cd ../shopping && make"]) {
    const stage = new Stage();
    stage.agent("elsewhere", { key: "blog", name: "blog", root: "/code/blog" }).beginShell(command);
    assert.equal(stage.change("a").attribution, leading.includes(command) ? "agent" : "human", command);
  }
});
