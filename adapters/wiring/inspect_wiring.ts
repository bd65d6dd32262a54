import { isUserError } from "../../shared/errors.ts";
import type { AgentSource } from "../../perception/events.ts";
import { ADAPTERS } from "../registry.ts";
import type { Outcome } from "./draft.ts";
import { planWiring } from "./plan_wiring.ts";
import { Receipts } from "./receipts.ts";
import { isPresent, wiringName } from "./select_wirings.ts";
import { readTextFile } from "./text_file.ts";
import type { Wiring, WiringContext } from "./wiring.ts";

/**
 * From best to worst. `inactive`: in place, but the agent has it turned off or does not trust it yet. `outdated`:
 * installed once, and no longer as it should be. `blocked`: the user has something of their own in its place.
 */
const STATES = ["wired", "inactive", "outdated", "blocked", "missing"] as const;

export interface WiredPart {
  /** That of the wiring's edits: `hooks`, `telemetry` and so on. */
  purpose: string;
  state: (typeof STATES)[number];
  path: string;
  /** Why it is inactive or blocked. */
  reason?: string;
  /** What puts it right. Absent if it is wired. */
  fix?: string;
  /** What the user must do before a part that is wired takes effect. */
  followUp?: string;
}

export interface AgentWiring {
  agentSource: AgentSource;
  title: string;
  /** Whether the agent has run here, or is installed and could. */
  present: boolean;
  /** The command that wires it. */
  install: string;
  /** One for each purpose. None if there is an `error`. */
  parts: WiredPart[];
  /** Why its files cannot be read. */
  error?: string;
}

/** How far each agent that can be wired is wired now. It writes nothing. */
export async function inspectWiring(context: WiringContext): Promise<AgentWiring[]> {
  const agents: AgentWiring[] = [];
  for (const { agentSource, wiring: load } of ADAPTERS) {
    if (!load) continue;
    const { default: wiring } = await load();
    const install = `tma1 install --adapter ${wiringName(agentSource)}`;
    const agent = { agentSource, title: wiring.title, present: isPresent(wiring, context.env), install };
    try {
      agents.push({ ...agent, parts: partsOf(wiring, install, context) });
    } catch (error) {
      if (!isUserError(error)) throw error;
      agents.push({ ...agent, parts: [], error: error.message.replace(" Nothing was changed.", "") });
    }
  }
  return agents;
}

export function isWired({ parts }: AgentWiring): boolean {
  return parts.some(({ purpose, state }) => purpose === "hooks" && state !== "missing");
}

/** Whether an install would add the part or bring it up to date. */
export function isStale({ state }: WiredPart): boolean {
  return state === "missing" || state === "outdated";
}

/** A part is wired if an install would leave it as it is. */
function partsOf(wiring: Wiring, install: string, context: WiringContext): WiredPart[] {
  const receipts = new Receipts(context.settings.dataDir);
  const outcomes = planWiring("install", [wiring], context).agents.flatMap(({ outcomes }) => outcomes);

  function inactivity(): Pick<WiredPart, "reason" | "fix"> | undefined {
    const faulty = outcomes.find(({ warning }) => warning);
    if (faulty) {
      return { reason: `${faulty.edit.path} ${faulty.warning}`, fix: `Take that out of ${faulty.edit.path}.` };
    }
    const untrusted = wiring.untrustedHooks?.(context.env);
    if (!untrusted) return undefined;
    return {
      reason: `${untrusted} of them ${untrusted === 1 ? "is" : "are"} not trusted`,
      fix: `Start \`${wiring.executable}\`, review the hooks and trust them.`,
    };
  }

  function partOf({ edit, changed, obstacle }: Outcome): WiredPart {
    const { purpose, path } = edit;
    if (obstacle) {
      return { purpose, path, state: "blocked", reason: obstacle, fix: `Remove that setting, then run: ${install}` };
    }
    if (changed) {
      const installed = purpose in receipts.of(readTextFile(path).path).edits;
      return { purpose, path, state: installed ? "outdated" : "missing", fix: install };
    }
    const inactive = purpose === "hooks" ? inactivity() : undefined;
    return { purpose, path, state: inactive ? "inactive" : "wired", followUp: edit.followUp, ...inactive };
  }

  return [...Map.groupBy(outcomes.map(partOf), ({ purpose }) => purpose).values()]
    .map((alike) => alike.reduce((a, b) => STATES.indexOf(b.state) > STATES.indexOf(a.state) ? b : a));
}
