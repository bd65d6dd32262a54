import { inline } from "../inline.ts";
import { showPaths } from "../paths.ts";
import type { Call } from "../thread.ts";
import { RECENT, SECOND } from "../time.ts";
import type { Detection, Rule, Scene } from "./rule.ts";

/** How many rounds make a loop, for a cycle of one, two and three calls. */
const ROUNDS = [4, 3, 3];
const POLLING_TOOL =
  /wait|poll|sleep|status|output|stdin|monitor|read_(bash|powershell|agent)|^Task(List|Get)$|[_-](check|progress|watch|logs)([_-]|$)/i;
const POLLING_COMMAND = /\b(status|watch|wait|logs|checks|tail|ps|pgrep|(run|pr) (view|list))\b/;
const FAILS_WHILE_PENDING = /\bgh pr checks\b/;
/** A call that takes this long, succeeds and changes nothing is waiting for something. */
const WAITING = 10 * SECOND;

/** The latest calls repeat with the same arguments and the same results. */
export const toolLoop: Rule = {
  kind: "tool_loop",
  detect({ session, thread, now }: Scene): Detection[] {
    const calls = thread.calls.newestFirst().filter(({ outcome, startedAt }) =>
      (outcome === "ok" || outcome === "failed") && startedAt >= thread.turnStartedAt && now - startedAt <= RECENT
    );
    for (const [index, needed] of ROUNDS.entries()) {
      const cycle = calls.slice(0, index + 1).reverse();
      const breaks = calls.findIndex((call, at) => !isRepeat(call, calls[at % cycle.length]));
      const looped = breaks === -1 ? calls : calls.slice(0, breaks);
      const rounds = Math.floor(looped.length / cycle.length);
      if (cycle.length === 0 || rounds < needed) continue;
      if (isPolling(cycle)) return [];
      const described = cycle.map((call) => describe(call, session.project?.root)).join(", then ");
      const failure = thread.failures.newestFirst().find(({ latest }) => latest.line === cycle[0]?.command);
      return [{
        subject: cycle.length === 1 && failure ? failure.key : cycle.map((call) => call.inputDigest).sort().join(),
        severity: "medium",
        evidence: `You have run ${described} ${rounds} times in a row with the same result`,
        suggestion: "Another round will not change it: act on the result you have, or try a different approach.",
        relatedFiles: [],
        since: looped.length < thread.calls.capacity / 2 ? looped.at(-1)?.startedAt ?? now : thread.turnStartedAt,
        at: looped[0]?.endedAt ?? now,
      }];
    }
    return [];
  },
};

function isRepeat(call: Call, other?: Call): boolean {
  return call.inputDigest !== undefined && call.inputDigest === other?.inputDigest &&
    call.toolName === other.toolName && call.outcome === other.outcome && call.outputDigest === other.outputDigest;
}

function isPolling(cycle: Call[]): boolean {
  return cycle.some((call) => call.shell?.waits) ||
    cycle.every(({ toolName, command = "", outcome, startedAt, endedAt = startedAt }) =>
      (outcome === "ok" || FAILS_WHILE_PENDING.test(command)) &&
      (POLLING_TOOL.test(toolName) || (POLLING_COMMAND.test(command) && !/^git |\|/.test(command)) ||
        endedAt - startedAt >= WAITING)
    );
}

function describe({ toolName, command, paths }: Call, root?: string): string {
  return command === undefined ? `${toolName} ${showPaths(paths, root, 1)}`.trim() : `\`${inline(command, 60)}\``;
}
