import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { PlanOptions } from "../../adapters/wiring/plan_wiring.ts";
import { WIRING_NAMES } from "../../adapters/wiring/select_wirings.ts";
import { UserError } from "../../shared/errors.ts";
import { loadSettings } from "../../shared/settings.ts";
import type { Parsed } from "../command.ts";

/** The flags that `install` and `uninstall` share. */
export const WIRING_FLAGS = {
  adapter: { type: "string", value: "LIST", help: `${WIRING_NAMES.join(", ")}, several with commas, or all` },
  project: { type: "string", value: "DIR", help: "Also edit this project's CLAUDE.md or AGENTS.md" },
  "skip-project-files": { type: "boolean", help: "Leave the project's files alone, even with --project" },
  "dry-run": { type: "boolean", short: "n", help: "Show the changes as a diff and make none" },
} as const;

/** @throws {UserError} if the project is not a folder. */
export function planOptions(flags: Parsed<typeof WIRING_FLAGS>["values"]): PlanOptions {
  const env = Deno.env.toObject();
  const project = flags["skip-project-files"] ? undefined : flags.project;
  if (project !== undefined && !statSync(project, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`--project must name a folder, but "${project}" is not one.`);
  }
  return { env, settings: loadSettings(env), project: project && resolve(project) };
}
