import type { ChangeEvent } from "./events.ts";
import { baseName, isBelow, normalPath } from "./paths.ts";
import type { Session } from "./session.ts";
import type { Call } from "./thread.ts";
import { HOUR, MINUTE, SECOND } from "./time.ts";

/** How well a call explains a change. */
enum Claim {
  None,
  /** It may still be running out of sight, or nothing says whether it writes. */
  Possible,
  /** It was running, and can write. */
  Running,
  /** It was running, and its command mentions the file. */
  Mentions,
  /** It was an edit of that very file. */
  Edits,
}

/** A sensor sees a write after the call that made it has ended, and a formatter may follow an edit. */
const LATE = SECOND / 2;
const LATE_IF_NAMED = 2 * SECOND;
/** A call's start is stamped when its hook arrives, by a finer clock than a file's. */
const EARLY = 20;
const LONGEST_CALL = HOUR;
const LONGEST_UNSEEN = 10 * MINUTE;
const OUTSIDE_PATH = /(?:\.\.|~|\$HOME|\$\{HOME\})\/(?!\.\.\/)([^\s"';&|)]{1,200})/g;
const WRITING_TOOL =
  /write|edit|patch|replace|rename|move|delete|insert|format|generate|exec|worktree|create|save|download|screenshot/i;
/** Claude Code and Codex call one `mcp__server__tool`, and Copilot CLI `server-tool`. */
const MCP_TOOL = /__|-/;
const READING_TOOL = /(?<![a-z])(get|list|read|view|show|search|find|query|fetch|ask|wait)(?![a-z])/;

/** Settles who made a change: the session whose tool call explains it best, else the human. */
export function attribute(change: ChangeEvent, sessions: Session[]): ChangeEvent {
  let best = Claim.None;
  let claimants: Session[] = [];
  const path = change.filePath === undefined ? undefined : normalPath(change.filePath);
  const links = sessions.flatMap(({ links }) => [...links.values()])
    .filter(({ to }) => isBelow(normalPath(change.project.root), normalPath(to)));
  const names = [...new Set([change.project.root, ...links.map(({ from }) => from)])];
  for (const session of sessions) {
    if (change.ts - session.lastActivityAt > LONGEST_CALL) continue;
    const root = session.project?.root;
    const isHere = root !== undefined && isBelow(normalPath(root), path ?? normalPath(change.project.root));
    const calls = session.threads.flatMap((thread) => [...thread.calls.values()]);
    const claim = Math.max(Claim.None, ...calls.map((call) => claimOf(call, change.ts, path, isHere, names)));
    if (claim > best) [best, claimants] = [claim, [session]];
    else if (claim === best) claimants.push(session);
  }
  if (best === Claim.None) return { ...change, attribution: "human" };
  if (best === Claim.Possible) return { ...change, attribution: "unknown" };
  const author = claimants.length === 1 ? claimants[0] : closest(claimants, best, change.ts, path);
  return { ...change, attribution: "agent", agentSource: author?.agentSource, sessionId: author?.sessionId };
}

/** Of two edits of one file, the later one made the change. Two commands at once cannot be told apart. */
function closest(sessions: Session[], claim: Claim, ts: number, path = ""): Session | undefined {
  if (claim !== Claim.Edits) return undefined;
  const lastStart = (session: Session): number =>
    Math.max(...session.threads.flatMap((thread) =>
      [...thread.calls.values()]
        .filter((call) => call.action === "edit" && call.paths.includes(path) && call.startedAt - EARLY <= ts)
        .map((call) => call.startedAt)
    ));
  return sessions.toSorted((a, b) => lastStart(b) - lastStart(a))[0];
}

/** @param names the checkout's root, and the links to it. */
function claimOf(call: Call, ts: number, path: string | undefined, isHere: boolean, names: string[]): Claim {
  if (ts < call.startedAt - EARLY || call.outcome === "denied") return Claim.None;
  const sinceEnd = ts - (call.endedAt ?? call.leftAt ?? call.startedAt + LONGEST_CALL);
  if (call.action === "edit") {
    const named = path !== undefined && call.paths.includes(path) && call.outcome !== "failed";
    return named && sinceEnd <= LATE_IF_NAMED ? Claim.Edits : Claim.None;
  }
  const { command = "", shell } = call;
  if (!isHere && !names.some((name) => leadsInto(command, name))) return Claim.None;
  if (!(shell?.mayWrite ?? (call.action === "shell" || (call.action === "other" && isWritingTool(call))))) {
    return sinceEnd <= LATE && isOpaqueTool(call) ? Claim.Possible : Claim.None;
  }
  const mentions = path === undefined ? /\b(git|gh|jj)\b/.test(command) : command.includes(baseName(path));
  if (sinceEnd <= (mentions ? LATE_IF_NAMED : LATE)) return mentions ? Claim.Mentions : Claim.Running;
  const goesOn = call.background || shell?.detaches || call.endedAt === undefined;
  if (!goesOn || sinceEnd > LONGEST_UNSEEN) return Claim.None;
  return mentions && call.outcome === "ok" ? Claim.Running : Claim.Possible;
}

/** Whether a command that runs elsewhere names the checkout: in full, or from the home folder or a parent. */
function leadsInto(command: string, root: string): boolean {
  return command.includes(root) || command.matchAll(OUTSIDE_PATH).some(([, path]) => {
    const segments = path!.split("/");
    return segments.some((_, last) => normalPath(root).endsWith(`/${segments.slice(0, last + 1).join("/")}`));
  });
}

function isWritingTool({ toolName }: Call): boolean {
  return WRITING_TOOL.test(toolName) && !/todo|task|plan/i.test(toolName);
}

function isOpaqueTool({ action, toolName }: Call): boolean {
  return action === "other" && MCP_TOOL.test(toolName) && !READING_TOOL.test(toolName);
}
