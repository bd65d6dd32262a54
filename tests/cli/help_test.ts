import assert from "node:assert/strict";
import { COMMANDS } from "../../cli/registry.ts";
import { Tma1 } from "../support/server.ts";

Deno.test("every command has help with examples, and is listed", async () => {
  await using tma1 = new Tma1();
  const general = await tma1.run(["help"]);
  for (const name of Object.keys(COMMANDS)) {
    const { code, stdout } = await tma1.run([name, "--help"]);
    assert.equal(code, 0, name);
    assert.match(stdout, new RegExp(`^Usage: tma1 ${name}[^]*Examples:\\n  \\S`));
    assert.match(general.stdout, new RegExp(`^  ${name} `, "m"));
  }
  assert.equal((await tma1.run(["help", "serve"])).stdout, (await tma1.run(["serve", "-h"])).stdout);
});

Deno.test("the exit code tells a bad flag from an unknown command", async () => {
  await using tma1 = new Tma1();
  assert.match((await tma1.run(["--version"])).stdout, /^tma1-server \d+\.\d+\.\d+\n$/);
  const badFlag = await tma1.run(["serve", "--loud"]);
  assert.deepEqual([badFlag.code, badFlag.stdout], [1, ""]);
  assert.match(badFlag.stderr, /Unknown option '--loud'.*--help/);
  for (const args of [["toString"], ["help", "nothing"]]) assert.equal((await tma1.run(args)).code, 2);
});

Deno.test("a flag that is given twice is refused, where its first value would be lost", async () => {
  await using tma1 = new Tma1();
  const { code, stderr } = await tma1.run(["install", "--adapter", "codex", "--adapter=claude-code"]);
  assert.equal(code, 1);
  assert.match(stderr, /Give --adapter only once/);
  assert.equal((await tma1.run(["usage", "--by", "day", "--by", "model"])).code, 0);
});
