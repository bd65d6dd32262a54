import assert from "node:assert/strict";
import { McpClient } from "../support/mcp_client.ts";
import { Tma1 } from "../support/server.ts";
import { Agent } from "./support/agent.ts";

Deno.test("every client gives up on a hung server, and what it missed is read from the transcripts", async () => {
  await using tma1 = await Tma1.start();
  await using mcp = await McpClient.connect(tma1);
  const agent = new Agent(tma1);
  await agent.step();
  await tma1.settled();

  // It still accepts connections, and answers none.
  tma1.process!.kill("SIGSTOP");
  const run = (...args: string[]) => tma1.run(args, { signal: AbortSignal.timeout(90_000) });
  const commands = [["usage"], ["sessions"], ["search", "x"], ["query", "SELECT 1"], ["export", "out"], ["doctor"]];
  await Promise.all([
    agent.step().then(() => agent.hook("Stop", { last_assistant_message: "x".repeat(5e6) })),
    mcp.refusal("search_sessions", { query: "x" }).then((text) => assert.match(text, /(has not|did not) answer/)),
    run("build", "--", "sh", "-c", "echo built; exit 3").then(({ code, stdout }) =>
      assert.deepEqual([code, stdout], [3, "built\n"])
    ),
    ...commands.map(async (args) => {
      const { code, stdout, stderr } = await run(...args);
      assert.match(stdout + stderr, /has not answered|does not answer/, args[0]);
      assert.equal(code, 1);
    }),
  ]);

  tma1.process!.kill("SIGCONT");
  assert.equal(await tma1.count("tma1_llm_calls"), 2);
  await mcp.call("search_sessions", { query: "x" });

  await tma1.stop("SIGKILL");
  await agent.step();
  await tma1.start();
  assert.equal(await tma1.count("tma1_llm_calls"), 3);
});
