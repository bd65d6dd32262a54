/** One made-up token is planted wherever text can come in, and then looked for wherever text can go out. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { TABLES } from "../../store/tables.ts";
import { McpClient } from "../support/mcp_client.ts";
import { nanos, spanOf } from "../support/otlp_exports.ts";
import { keyValues, recordedExport } from "../support/otlp_json.ts";
import { Recording } from "../support/recordings.ts";
import { eventually, Tma1 } from "../support/server.ts";
import { ShopSession } from "../support/shop_session.ts";
import { filesHolding } from "../support/stored_rows.ts";

const CORE = "q7zk2m9xw4tb8nr1vy6c3hj5";
const SECRET = `ghp_${CORE}ABCDEF012345`;

/** Values that a parser goes by. With these changed, it would skip the record and store nothing. */
const STRUCTURE =
  /^(type|subtype|role|kind|key|status|hook_event_name|event|transcript_?path)$|time|_at$|^(trace|span|parentSpan)Id$|^(as|int|double|bytes)[A-Z]|^(count|bucketCounts|code|severityNumber|aggregationTemporality)$/i;

/** `value` with the secret added to every text that passes `where`, also inside texts that spell JSON. */
function planted(value, where: (key: string, text: string) => boolean, key = "") {
  if (Array.isArray(value)) return value.map((item) => planted(item, where, key));
  if (typeof value === "object" && value !== null) {
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, planted(item, where, name)]));
  }
  if (typeof value !== "string" || STRUCTURE.test(key)) return value;
  try {
    if (/^[[{]/.test(value)) return JSON.stringify(planted(JSON.parse(value), where));
  } catch {
    // It is text after all.
  }
  return where(key, value) ? `${value} ${SECRET}` : value;
}

/** First only prose and paths, so that names still lead a parser to them. Then everything. */
const PASSES = [(key: string, text: string) => /[ /]/.test(text) && key !== "name", () => true];

async function plantInRecordings(tma1: Tma1) {
  for (const [pass, where] of PASSES.entries()) {
    const plant = (json: string) => JSON.stringify(planted(JSON.parse(json), where));
    for (const recording of Recording.all()) {
      for (const { payload, event } of recording.hooks(tma1.home)) {
        await tma1.hook(planted(payload, where), { source: recording.agentSource, ...event && { event } });
      }
      for (const path of recording.files("otlp").filter((path) => /-(logs|traces)\./.test(path))) {
        const { status, text } = await tma1.otlp(
          /logs|traces(?=\.)/.exec(relative(recording.folder, path))![0],
          planted(recordedExport(path), where),
        );
        assert.equal(status, 200, text);
      }
      for (const path of recording.files("home")) {
        const name = relative(join(recording.folder, "home"), path);
        if (path.endsWith(".jsonl")) {
          tma1.write(name, `${readFileSync(path, "utf8").trim().split("\n").map(plant).join("\n")}\n`);
        } else if (path.endsWith(".sqlite")) {
          const draft = tma1.write(`draft-${pass}`, readFileSync(path));
          plantInDatabase(draft, plant);
          tma1.write(name, readFileSync(draft));
        }
      }
    }
    await tma1.settled();
    // A message keeps the text that it was first stored with.
    await assertNotStored(tma1);
  }
}

function plantInDatabase(path: string, plant: (json: string) => string) {
  using database = new DatabaseSync(path);
  database.function("plant", (json) => json === null ? null : plant(json));
  database.exec("UPDATE transcript_events SET event_json = plant(event_json)");
}

async function plantInOtlp(tma1: Tma1) {
  const attributes = keyValues({ [SECRET]: "key", value: SECRET, "session.id": SECRET });
  const timeUnixNano = nanos(Date.now());
  const traceState = `vendor=${SECRET}`;
  const link = { ...spanOf(2), traceState, attributes };
  const point = { timeUnixNano, asInt: 1, attributes, exemplars: [{ timeUnixNano, filteredAttributes: attributes }] };
  const records = {
    traces: ["Spans", "spans", {
      ...spanOf(1),
      name: SECRET,
      traceState,
      attributes,
      status: { code: 2, message: SECRET },
      events: [{ name: SECRET, attributes }],
      links: [link],
    }],
    logs: ["Logs", "logRecords", {
      timeUnixNano,
      eventName: SECRET,
      severityText: SECRET,
      attributes,
      body: { kvlistValue: { values: attributes } },
    }],
    metrics: ["Metrics", "metrics", {
      name: `calls.${SECRET}`,
      description: SECRET,
      unit: SECRET,
      gauge: { dataPoints: [point] },
    }],
  };
  const replies = [];
  for (const [signal, [kind, field, record]] of Object.entries(records)) {
    const scoped = { scope: { name: SECRET, version: SECRET, attributes }, schemaUrl: SECRET, [field]: [record] };
    const resource = { attributes: [...attributes, ...keyValues({ "service.name": SECRET })] };
    const { status, text } = await tma1.otlp(signal, {
      [`resource${kind}`]: [{ resource, schemaUrl: SECRET, [`scope${kind}`]: [scoped] }],
    });
    assert.deepEqual([status, text], [200, "{}"]);
    replies.push(await tma1.otlp(signal, { [`resource${kind}`]: SECRET }));
  }
  return replies.map(({ text }) => text);
}

async function plantInCheckout(session: ShopSession) {
  const { tma1, root } = session;
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=dev", "-c", "user.email=dev@example.com", ...args], {
      cwd: root,
      env: tma1.env,
      stdio: "pipe",
    });
  git("remote", "add", "origin", `https://dev:${SECRET}@example.com/shop/${SECRET}.git`);
  session.write({ [`${SECRET}/a.ts`]: "", "package.json": JSON.stringify({ scripts: { build: SECRET } }) });
  await session.hook("SessionStart", { source: "startup" });
  const seen = (type: string, act: (attempt: number) => void) => {
    let polls = 0;
    return eventually(async () => {
      if (polls++ % 40 === 0) act(polls);
      return await tma1.count(`tma1_external_changes WHERE change_type = '${type}'`) > 0;
    });
  };
  await seen("file_added", (attempt) => session.write({ [`${SECRET}.${attempt}.ts`]: "" }));
  await seen("git_commit", () => git("commit", "--allow-empty", "-m", `Use ${SECRET}`));
  await seen("git_branch_switch", (attempt) => git("switch", "-c", `${attempt}/${SECRET}`));

  const error = `${SECRET}/a.ts(1,1): error TS2304: Cannot find name '${SECRET}'.`;
  await session.tool("Edit", { file_path: `${root}/${SECRET}/a.ts`, new_string: SECRET });
  await session.tool("Bash", { command: `npm run build -- ${SECRET}` }, { error: `Exit code 2\n${error}` });
  await tma1.run(["build", "--tag", SECRET, "--", "sh", "-c", `echo "${error}"; exit 2`], { cwd: root });
  await session.hook("UserPromptSubmit", { prompt: SECRET });
  await session.hook("Stop");
  assert.ok(await tma1.count("tma1_build_events WHERE file_path LIKE '%REDACTED%'") > 0);
  assert.match(session.heard.join(), /REDACTED/);
}

async function assertNotStored(tma1: Tma1) {
  const leaks = [];
  for (const { name, columns } of TABLES) {
    const counts = columns.map(({ name }) =>
      `count(*) FILTER (CAST("${name}" AS TEXT) ILIKE '%${CORE}%') AS "${name}"`
    );
    const [row] = await tma1.query(`SELECT ${counts.join()} FROM ${name}`);
    leaks.push(...Object.keys(row).filter((column) => row[column] > 0).map((column) => `${name}.${column}`));
  }
  assert.deepEqual(leaks, []);
}

Deno.test("a secret in any source reaches no table, index, log, export or reply", async () => {
  await using session = await ShopSession.start({ "package.json": "{}" }, { TMA1_LOG_LEVEL: "debug" });
  const { tma1 } = session;
  const stopStream = new AbortController();
  const stream = await fetch(`${tma1.url}/api/hooks/stream`, { signal: stopStream.signal });
  let streamed = "";
  stream.body!.pipeThrough(new TextDecoderStream()).pipeTo(
    new WritableStream({ write: (text) => void (streamed += text) }),
  ).catch(() => {});

  const said = await plantInOtlp(tma1);
  await plantInCheckout(session);
  await tma1.hook(SECRET, { source: SECRET });
  await tma1.hook({ session_id: { [SECRET]: SECRET }, hook_event_name: SECRET });
  await tma1.hook({ session_id: SECRET, hook_event_name: SECRET, [SECRET]: SECRET });
  tma1.write(`.claude/projects/-home-${SECRET}/s.jsonl`, `${SECRET}\n`);
  tma1.write(`.codex/sessions/rollout-${SECRET}.jsonl.zst`, SECRET);
  await plantInRecordings(tma1);
  const agents = await tma1.query(
    "SELECT DISTINCT agent_source FROM tma1_messages WHERE content LIKE '%[REDACTED:github_token]%'",
  );
  assert.equal(agents.length, 5);

  await using mcp = await McpClient.connect(tma1, { cwd: session.root });
  for (
    const tool of [
      "get_context_bundle",
      "get_anomalies",
      "get_build_status",
      "get_external_changes",
      "get_project_state",
      "get_session_state",
    ]
  ) {
    said.push(JSON.stringify(await mcp.callTool({ name: tool, arguments: {} })));
  }
  for (const args of [["doctor"], ["sessions", "--all-projects"], ["query", "SHOW TABLES"], ["export", "archive"]]) {
    said.push(JSON.stringify(await tma1.run(args)));
  }
  said.push(JSON.stringify(await tma1.status()), ...session.heard, streamed, tma1.output);
  stopStream.abort();
  assert.deepEqual(said.join("\n").match(new RegExp(`.{0,120}${CORE}`, "gi")), null);

  // The log and the index hold their text uncompressed.
  await tma1.stop("SIGKILL");
  assert.deepEqual(filesHolding(tma1, CORE), []);
  await using other = await Tma1.start();
  assert.equal((await other.run(["import", join(tma1.home, "archive")])).code, 0);
  await assertNotStored(other);
});
