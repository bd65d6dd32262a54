import type { Finding, Opening } from "./events.ts";
import type { Detection, Rule, Scene } from "./rules/rule.ts";
import { findingKey } from "./session.ts";
import type { Thread } from "./thread.ts";
import { MINUTE } from "./time.ts";

export type Standing = Detection & Pick<Finding, "kind">;

const SILENCE = 10 * MINUTE;
const SEVERITIES = ["high", "medium", "low"];

/** Everything that stands in a thread, gravest first. */
export function standingFindings(rules: Rule[], scene: Scene): Standing[] {
  return rules
    .flatMap(({ kind, detect }) => detect(scene).map((detection) => ({ kind, ...detection })))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}

/** Those of the standing findings that this opening should carry. */
export function dueFindings(
  standing: Standing[],
  thread: Thread,
  { channel, alreadyBlocked }: Opening,
): Standing[] {
  if (channel === "stop_block") {
    if (alreadyBlocked || thread.blockedThisTurn) return [];
    return standing.filter((found) => found.blocksStop && found.at > (thread.blocked.get(findingKey(found)) ?? -1));
  }
  return standing.filter((found) => {
    // At a start the context is new or was just summarised, so a failing build is told again.
    const toldAt = channel === "session_start" && found.blocksStop ? undefined : thread.told.get(findingKey(found));
    return !found.onlyAtStop && (toldAt === undefined || found.since > toldAt || found.at - toldAt >= SILENCE);
  });
}

export function toFinding({ kind, subject, severity, evidence, suggestion, relatedFiles }: Finding): Finding {
  return { kind, subject, severity, evidence, suggestion, relatedFiles };
}
