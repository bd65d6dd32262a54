/** The arguments that several tools take. */
import * as v from "valibot";
import { agentNamed } from "../shared/agent_names.ts";
import { UserError } from "../shared/errors.ts";
import { placeNamed } from "../shared/place.ts";
import type { Caller } from "./caller.ts";
import type { Located } from "./locate.ts";

export function optionalText(description: string): v.OptionalSchema<v.GenericSchema<string>, undefined> {
  return v.optional(v.pipe(v.string(), v.description(description)));
}

/** A number out of its range is moved into it, so the range is not in the schema for a client to enforce. */
export function clampedNumber(description: string, min: number, max: number): v.GenericSchema<number> {
  return v.pipe(
    v.number(),
    v.description(`${description} (${min} to ${max})`),
    v.transform((value) => Math.min(max, Math.max(min, Math.floor(value)))),
  );
}

export const A_CENTURY_IN_MINUTES = 100 * 365 * 24 * 60;

export function minutesAgo(minutes: number): number {
  return Math.max(1, Date.now() - minutes * 60_000);
}

export const sessionIdArgument = optionalText("A session's id, or at least 6 characters of it. Default: your own");
export const projectArgument = optionalText(
  'A project or folder name, a path (with all below it), or "*" for all. Default: the current project',
);

export function isSelf(agent = ""): boolean {
  return ["self", "me", "mine"].includes(agent.toLowerCase());
}

/** @returns nothing for every agent. @throws {UserError} for an unknown one. */
export function agentOf(agent: string | undefined, caller: Caller): string | undefined {
  if (agent === undefined || ["all", "*"].includes(agent.toLowerCase())) return undefined;
  if (!isSelf(agent)) return agentNamed(agent);
  if (caller.agentSource) return caller.agentSource;
  throw new UserError(`It is not known which agent "${agent}" is. Name the agent, or set TMA1_MCP_CALLER.`);
}

/** Turns the `project` argument into the fields of a request, and a name for the result. */
export function projectScope(
  project: string | undefined,
  { checkout }: Located,
): { name: string; key?: string; place?: string } {
  return project === undefined ? checkout : { name: project, place: project === "*" ? undefined : placeNamed(project) };
}
