import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Flood } from "../../bench/otlp_flood.ts";
import { eventually } from "../support/server.ts";
import { Agent } from "./support/agent.ts";
import { limitedMachine } from "./support/limits.ts";
import { times } from "./support/scale.ts";

Deno.test("a server with 256 file descriptors", async (t) => {
  await using tma1 = limitedMachine(["--nofile=256"]);
  await tma1.start();
  const connect = () => Deno.connect({ hostname: "127.0.0.1", port: tma1.port });

  await t.step("records 50 agents at once, each in a project of its own", async () => {
    const steps = times(3, 40);
    await Promise.all(Array.from({ length: 50 }, async (_, index) => {
      const agent = new Agent(tma1, `crowd-${index}`);
      const cwd = join(tma1.write(`project-${index}/package.json`, "{}"), "..");
      await tma1.hook({ session_id: agent.sessionId, hook_event_name: "SessionStart", cwd });
      while (agent.calls < steps) await agent.step();
    }));
    assert.deepEqual(
      await tma1.query(
        "SELECT n, count(*) AS agents FROM (SELECT count(*) AS n FROM tma1_llm_calls GROUP BY session_id) GROUP BY n",
      ),
      [{ n: steps, agents: 50 }],
    );
    assert.equal(await tma1.count("tma1_activity WHERE origin = 'hook' AND event_type = 'SessionStart'"), 50);
    assert.equal(await tma1.count("tma1_project_state WHERE project LIKE 'project-%'"), 50);
  });

  await t.step("cuts off a reader of the hook stream that has stalled", async () => {
    using reader = await connect();
    await reader.write(new TextEncoder().encode("GET /api/hooks/stream HTTP/1.1\r\nHost: localhost\r\n\r\n"));
    await reader.read(new Uint8Array(1));
    const [hooks, prompt] = [3000, "word ".repeat(1600)];
    for (let sent = 0; sent < hooks; sent++) {
      await tma1.hook({ session_id: "streamed", hook_event_name: "Notification", message: sent + prompt });
    }
    assert.equal(await tma1.count("tma1_activity WHERE session_id = 'streamed'"), hooks);
    // It ends, short of all that was sent.
    const { length } = await new Response(reader.readable).bytes();
    assert.ok(length < hooks * prompt.length, `${length} bytes`);
  });

  await t.step("goes on once idle connections have taken them all, and left", async () => {
    await tma1.restart();
    await tma1.settled();
    const [agent, flood] = [new Agent(tma1), new Flood("logs")];
    const exporter = await connect();
    const idlers: Deno.Conn[] = [];
    await eventually(async () => {
      await connect().then((idler) => idlers.push(idler), () => {});
      return /Cannot accept.*Too many open files/.test(tma1.output);
    });
    await agent.step();
    const body = flood.next();
    const head =
      `POST /v1/logs HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/x-protobuf\r\nContent-Length: ${body.length}\r\n\r\n`;
    await new Blob([head, body]).stream().pipeTo(exporter.writable, { preventClose: true });
    await sleep(2000);
    for (const connection of [exporter, ...idlers]) connection.close();

    await eventually(
      async () => (await tma1.otlp("logs", body).catch(() => undefined))?.status === 200,
      tma1.output,
      20_000,
    );
    await agent.step();
    await eventually(async () => await tma1.count(`tma1_llm_calls WHERE session_id = '${agent.sessionId}'`) === 2);
    assert.equal(await tma1.count("opentelemetry_logs"), 512);
  });
});
