import assert from "node:assert/strict";
import { clientOf } from "../../proto/client.ts";
import { AnomalyService } from "../../proto/gen/tma1/v1/anomalies_pb.ts";
import { ShopSession } from "../support/shop_session.ts";

Deno.test("what was sent is reported", async (t) => {
  await using session = await ShopSession.start({ "a.ts": "", "b.ts": "" });
  const { url } = session.tma1;
  const get = async (path: string) => await (await fetch(`${url}/api/anomalies${path}`)).json();
  assert.deepEqual(await get(""), { anomalies: [], count: 0 });

  for (const [session_id, file] of [["heeds", "a.ts"], ["ignores", "b.ts"]] as const) {
    await session.edit(file, "broken", { session_id });
    const error = `Exit code 2\n${file}(3,1): error TS2304: Cannot find name 'x'.`;
    assert.match(await session.tool("Bash", { command: "tsc" }, { error, session_id }), /build_broken_after_my_edit/);
  }
  await session.tma1.settled();
  await session.tool("Glob", { pattern: "*" }, { session_id: "heeds" });
  await session.read("a.ts", { session_id: "heeds" });
  for (let run = 0; run < 3; run++) {
    await session.tool("Bash", { command: "make" }, { error: "Exit code 2\nerror: no rule", session_id: "ignores" });
  }
  await session.tma1.settled();

  await t.step("newest first, by session, up to a limit", async () => {
    const { anomalies: [{ ts, ...first }], count } = await get("?session_id=heeds");
    assert.ok(count === 1 && Date.parse(ts) <= Date.now());
    assert.deepEqual(first, {
      agent_source: "claude_code",
      session_id: "heeds",
      kind: "build_broken_after_my_edit",
      severity: "medium",
      channel: "post_tool_use",
      evidence: "`tsc` fails after your edit of a.ts: a.ts(3,1): error TS2304: Cannot find name 'x'.",
      suggestion: "Fix a.ts:3 before other work, then run `tsc` again.",
      related_files: [`${session.root}/a.ts`],
    });
    assert.equal((await get("")).count, 3);
    assert.deepEqual((await get("?limit=1")).anomalies.map(({ kind }: { kind: string }) => kind), [
      "repeated_failed_build",
    ]);
  });

  await t.step("against a daily budget", async () => {
    const { rows, ...report } = await get("/budget?budget=1&days=999");
    assert.deepEqual(report, {
      days: 30,
      budget: 1,
      totals_by_kind: { build_broken_after_my_edit: 2, repeated_failed_build: 1 },
    });
    for (const row of rows) assert.equal(row.over_budget, row.count > 1);
  });

  await t.step("with how often it was followed", async () => {
    assert.deepEqual(await get("/follow-rate"), {
      days: 7,
      window: 5,
      by_kind: {
        build_broken_after_my_edit: { emits: 2, followed: 1, rate: 0.5, status: "ok" },
        repeated_failed_build: { emits: 1, followed: 0, rate: 0, status: "no-signal" },
      },
    });
    assert.equal((await get("/follow-rate?window=1")).by_kind.build_broken_after_my_edit.followed, 0);
  });

  await t.step("to the dashboard, with totals that a severity does not narrow", async () => {
    const client = clientOf(AnomalyService, url);
    const { anomalies, totals } = await client.listAnomalies({ filter: { project: "shop" }, severity: "high" });
    assert.deepEqual(anomalies.map(({ kind }) => kind), ["repeated_failed_build"]);
    assert.deepEqual([totals?.total, totals?.high, totals?.medium, totals?.sessions], [3, 1, 2, 2]);
    assert.equal((await client.listAnomalies({ filter: { project: "other" } })).totals?.total, 0);
    assert.equal((await client.getFollowRate({})).byKind.build_broken_after_my_edit?.rate, 0.5);
    await assert.rejects(client.getAnomalyBudget({ timeZone: "Mars/Olympus" }), /is no time zone/);
  });

  await t.step("and a bad parameter is named", async () => {
    assert.deepEqual(await get("/budget?days=week"), { error: 'days must be a whole number, but it is "week".' });
  });
});
