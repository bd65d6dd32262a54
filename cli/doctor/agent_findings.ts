import { statSync } from "node:fs";
import { type AgentWiring, isStale, isWired, type WiredPart } from "../../adapters/wiring/inspect_wiring.ts";
import type { Intake } from "../../proto/gen/tma1/v1/intake_pb.ts";
import { VERSION } from "../../shared/version.ts";
import type { Checkup } from "./checkup.ts";
import { error, type Finding, note } from "./finding.ts";

/** What all agents share. It says nothing of whether one of them is wired. */
const SHARED = ["hook script", "launcher"];
/** An agent sends its telemetry in batches, and its clock and ours are read at different moments. */
const GRACE_MS = 2 * 60_000;

export function ownParts({ parts }: AgentWiring): WiredPart[] {
  return parts.filter(({ purpose }) => !SHARED.includes(purpose));
}

/** Absent if it never was, and for a part that sends nothing. */
export function lastHeard(intake: Intake | undefined, agentSource: string, purpose: string): number | undefined {
  const { hooks, telemetry, mcp } = intake?.agents.find((agent) => agent.agentSource === agentSource) ?? {};
  return new Map(Object.entries({ hooks, telemetry, mcp })).get(purpose.toLowerCase());
}

export function* agentFindings(checkup: Checkup): Iterable<Finding> {
  const { agents, service, launcherVersion } = checkup;
  const wired = agents.filter(isWired);
  for (const agent of agents) {
    if (agent.error) yield error(`${agent.title}: ${agent.error}`, `Repair the file, then run: ${agent.install}`);
    else if (isWired(agent)) yield* partFindings(agent, checkup);
    // Someone who has wired one agent may mean to leave another alone.
    else if (agent.present) yield (wired.length > 0 ? note : error)(`${agent.title} is not wired.`, agent.install);
  }

  const repoint = service ? "tma1 service install" : wired[0]?.install;
  if (repoint && launcherVersion === undefined) {
    yield error("The tma1 that the agents and the service start is gone, or does not run.", repoint);
  } else if (repoint && launcherVersion !== VERSION) {
    yield note(`The agents start version ${launcherVersion} of tma1, and this is ${VERSION}.`, repoint);
  }
}

function* partFindings(agent: AgentWiring, { intake, now }: Checkup): Iterable<Finding> {
  // A launcher that leads to another installation is sound, if that one runs.
  const parts = agent.parts.filter(({ purpose }) => purpose !== "launcher");
  const stale = parts.filter(isStale).map(({ purpose }) => purpose);
  if (stale.length > 0) yield error(`${agent.title}: missing or out of date: ${stale.join(", ")}.`, agent.install);

  for (const part of parts) {
    const { purpose, state, reason, fix = "" } = part;
    if (state === "inactive") yield error(`${agent.title} does not run the ${purpose}, because ${reason}.`, fix);
    if (state === "blocked") yield note(`${agent.title}: ${purpose} is not wired, because ${reason}.`, fix);
    if (state === "wired" && stale.length === 0 && intake && staysSilent(agent, part, intake, now)) {
      yield (purpose === "hooks" ? error : note)(
        `${agent.title} has run a session since it was wired, but sent no ${purpose}.`,
        part.followUp ?? `Start a new session, and check that it uses ${part.path}`,
      );
    }
  }
}

/** Whether a session that began with this part in place, and with the server up, went unheard. */
function staysSilent({ agentSource }: AgentWiring, { purpose, path }: WiredPart, intake: Intake, now: number): boolean {
  const began = intake.agents.find((agent) => agent.agentSource === agentSource)?.sessionStartedAt;
  if (!["hooks", "telemetry"].includes(purpose) || began === undefined) return false;
  return began > Math.max(statSync(path).mtimeMs, intake.serverStartedAt) &&
    began < now - GRACE_MS &&
    began > (lastHeard(intake, agentSource, purpose) ?? 0) + GRACE_MS;
}
