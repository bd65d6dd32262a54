import type { Event, QuotaEvent } from "../../perception/events.ts";
import { HOUR, MINUTE } from "../../perception/time.ts";
import { codex, type CodingAgent } from "./agents.ts";
import type { Dice } from "./dice.ts";
import { REPOSITORIES } from "./repositories.ts";
import { Thread } from "./thread.ts";
import { commit, FOLLOW_UPS, solve } from "./turns.ts";
import { Workbench } from "./workbench.ts";

const QUOTA_WINDOWS = { primary: 5 * HOUR, secondary: 7 * 24 * HOUR };

/** One sitting at one task, from the first prompt to the commit. */
export function codingSession(dice: Dice, agent: CodingAgent, ts: number, followUps: number): Event[] {
  const repository = dice.pick(REPOSITORIES);
  const { name, language, buildCommand, testCommand } = repository;
  const task = dice.pick(repository.tasks);
  const project = { key: `/demo/${name}`, name, root: `/demo/${name}` };
  const where = { ts, agentSource: agent.agentSource, sessionId: dice.uuid() };
  const thread = new Thread(dice, agent, where, dice.pick(agent.models), project.root, task.branch);
  const bench = new Workbench(thread, repository, task, project);

  thread.events.push(
    {
      kind: "profile",
      ts,
      project,
      language,
      buildCommand,
      testCommand,
      frameworks: [],
      keyFiles: ["README.md"],
      topLevelDirs: [],
    },
    { kind: "session", ...where, cwd: project.root, gitBranch: task.branch },
  );
  thread.step("SessionStart", { trigger: "startup" });
  for (const turn of [solve, ...Array.from({ length: followUps }, () => dice.pick(FOLLOW_UPS)), commit]) {
    thread.wait(turn === solve ? 8000 : MINUTE);
    turn(bench);
    if (agent === codex) thread.events.push(...quotaReadings(where));
  }
  thread.step("SessionEnd");
  return thread.events;
}

/** Each limit fills up as its window passes. */
function quotaReadings(where: Pick<QuotaEvent, "ts" | "agentSource" | "sessionId">): QuotaEvent[] {
  return Object.entries(QUOTA_WINDOWS).map(([limitName, window]) => ({
    kind: "quota",
    ...where,
    limitName,
    usedPercent: Math.round(6 + 80 * (where.ts % window) / window),
    windowMinutes: window / MINUTE,
    resetsAt: where.ts - where.ts % window + window,
  }));
}
