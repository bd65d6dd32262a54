/** The flags by which `tma1 search` and `tma1 sessions` choose sessions. */
import { AGENT_SOURCES } from "../../perception/events.ts";
import { agentNamed } from "../../shared/agent_names.ts";
import { UserError } from "../../shared/errors.ts";
import { placeNamed } from "../../shared/place.ts";
import { resolveProject } from "../../shared/project/mod.ts";
import { type Parsed, refuseBoth } from "../command.ts";

export const SCOPE_FLAGS = {
  "all-projects": { type: "boolean", short: "a", help: "Not only the project of the current folder" },
  project: { type: "string", value: "name", help: "Another project or folder, by its name or path" },
  days: { type: "string", value: "n", help: "Only the last so many days (default: all)" },
  agent: { type: "string", value: "name", help: `Only one of ${AGENT_SOURCES.join(", ")}` },
} as const;

export interface Scope {
  filter: { since?: number; agentSource?: string; project?: string };
  place?: string;
  /** Follows "no session" in a sentence. */
  described: string;
}

export async function scopeOf(values: Parsed<typeof SCOPE_FLAGS>["values"]): Promise<Scope> {
  const { "all-projects": everywhere, project, days, agent } = values;
  refuseBoth(values, "all-projects", "project");
  if (days !== undefined && !(Number(days) > 0)) throw new UserError(`--days must be above 0, but it is "${days}".`);
  const here = everywhere || project !== undefined ? undefined : await resolveProject(Deno.cwd());
  return {
    filter: {
      since: days === undefined ? undefined : Math.max(1, Date.now() - Number(days) * 86_400_000),
      agentSource: agent === undefined ? undefined : agentNamed(agent),
      project: here?.key,
    },
    place: project && placeNamed(project),
    described: here ? ` in the project ${here.name}. Add --all-projects to look in the others.` : ".",
  };
}

export function countOf(flag: string, text: string, max: number): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= max) return Number(text);
  throw new UserError(`--${flag} must be a whole number from 1 to ${max}, but it is "${text}".`);
}
