import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { VERSION } from "../../shared/version.ts";
import { agentFindings } from "./agent_findings.ts";

const MINUTE = 60_000;
const path = import.meta.filename!;
const wiredAt = statSync(path).mtimeMs;

/** Times are minutes after the hooks were wired. */
function problems({ server = -60, session = 10, heard = -30, now = 20 }) {
  const at = (minutes: number) => wiredAt + minutes * MINUTE;
  const agent = { agentSource: "codex", title: "Codex", parts: [{ purpose: "hooks", state: "wired", path }] };
  const intake = {
    serverStartedAt: at(server),
    agents: [{ agentSource: "codex", hooks: at(heard), sessionStartedAt: at(session) }],
  };
  return [...agentFindings({ agents: [agent], intake, launcherVersion: VERSION, now: at(now) })];
}

Deno.test("hooks are called silent only after a session that they should have reported", () => {
  assert.match(problems({})[0].problem, /sent no hooks/);
  for (const excuse of [{ heard: 9 }, { session: -1 }, { server: 11 }, { now: 11 }]) {
    assert.deepEqual(problems(excuse), [], JSON.stringify(excuse));
  }
});
