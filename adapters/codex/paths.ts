import { join } from "node:path";
import { type Environment, stateDir } from "../../shared/paths.ts";

export function codexHome(env: Environment): string {
  return stateDir(env, "CODEX_HOME", ".codex");
}

export function rolloutDirs(env: Environment): string[] {
  return ["sessions", "archived_sessions"].map((name) => join(codexHome(env), name));
}
