import { join } from "node:path";
import { type Environment, stateDir } from "../../shared/paths.ts";

/** The folder that Claude Code uses now, then the one that some 1.0 versions left their history in. */
export function configDirs(env: Environment): string[] {
  const current = stateDir(env, "CLAUDE_CONFIG_DIR", ".claude");
  return env.CLAUDE_CONFIG_DIR ? [current] : [current, join(stateDir(env, "XDG_CONFIG_HOME", ".config"), "claude")];
}
