import { readdirSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../shared/attempt.ts";
import { type Environment, homeDir, stateDir } from "../../shared/paths.ts";

const DATABASE = /^(.*[\\/]agents[\\/][^\\/]+[\\/]agent[\\/]openclaw-agent\.sqlite)(?:-wal)?$/;
/** A live session, or one that was reset, deleted or moved into the database. Not a debug log, nor a backup. */
const JSON_LINES =
  /[\\/]agents[\\/][^\\/]+[\\/](?:sessions|session-sqlite-import-archive)[\\/](?![^\\/]*\.trajectory\.)[^\\/]+\.jsonl(?:\.(?:reset|deleted|imported)[.-][^\\/]+|\.zst)?$/;

/** The `agents` folder of the default state folder, and of each profile beside it. */
export function agentsDirs(env: Environment): string[] {
  const home = env.OPENCLAW_HOME ? stateDir(env, "OPENCLAW_HOME", "") : homeDir(env);
  const states = env.OPENCLAW_STATE_DIR
    ? [stateDir(env, "OPENCLAW_STATE_DIR", "")]
    : [".openclaw", ...profiles(home)].map((name) => join(home, name));
  return states.map((state) => join(state, "agents"));
}

export function transcriptOf(path: string): string | undefined {
  return DATABASE.exec(path)?.[1] ?? (JSON_LINES.test(path) ? path : undefined);
}

export function sessionIdOf(path: string, ownId: string): string {
  return `oc:${/.*[\\/]agents[\\/]([^\\/]+)[\\/]/.exec(path)?.[1] ?? "main"}:${ownId}`;
}

function profiles(home: string): string[] {
  return attempt(() => readdirSync(home))?.filter((name) => name.startsWith(".openclaw-")) ?? [];
}
