import { join } from "node:path";
import { type Environment, stateDir } from "../../shared/paths.ts";

export function copilotHome(env: Environment): string {
  return stateDir(env, "COPILOT_HOME", ".copilot");
}

export function sessionsDir(env: Environment): string {
  return join(copilotHome(env), "session-state");
}
