import * as v from "valibot";
import type { CheckoutChange } from "../../proto/gen/tma1/v1/situation_pb.ts";
import { clampedNumber, minutesAgo } from "../arguments.ts";
import { locateCaller, type Located } from "../locate.ts";
import { maybeText, timeText } from "../results.ts";
import { defineTool } from "../tool.ts";

export const RECENT_MINUTES = 30;

const Changes = v.array(v.object({
  ts: v.string(),
  change_type: v.string(),
  attribution: v.string(),
  file_path: maybeText,
  git_sha: maybeText,
  git_message: maybeText,
  agent_source: maybeText,
  session_id: maybeText,
}));

export const External = v.object({
  since: v.string(),
  human_count: v.number(),
  agent_count: v.number(),
  git_count: v.number(),
  human_changes: Changes,
  agent_changes: v.pipe(Changes, v.description("By other sessions")),
  git_changes: Changes,
});

export function externalOf({ changes, sessionId }: Located, since: number): v.InferOutput<typeof External> {
  const files = changes.filter(({ filePath }) => filePath !== undefined);
  const human = files.filter(({ attribution }) => attribution === "human");
  const agent = files.filter((change) => change.sessionId !== undefined && change.sessionId !== sessionId);
  const git = changes.filter(({ filePath }) => filePath === undefined);
  return {
    since: timeText(since),
    human_count: human.length,
    agent_count: agent.length,
    git_count: git.length,
    human_changes: human.slice(0, 20).map(changeOf),
    agent_changes: agent.slice(0, 20).map(changeOf),
    git_changes: git.slice(0, 10).map(changeOf),
  };
}

function changeOf(change: CheckoutChange): v.InferOutput<typeof Changes>[number] {
  return {
    ts: timeText(change.ts),
    change_type: change.changeType,
    attribution: change.attribution,
    file_path: change.filePath,
    git_sha: change.gitSha,
    git_message: change.gitMessage,
    agent_source: change.agentSource,
    session_id: change.sessionId,
  };
}

export const getExternalChanges = defineTool({
  name: "get_external_changes",
  title: "External changes",
  description:
    "Files that the user or another agent changed in this project, and commits and branch switches, newest " +
    "first. Read such a file again before you edit it.",
  input: { since_min: v.optional(clampedNumber("How many minutes to look back", 1, 1440), RECENT_MINUTES) },
  output: { project: v.string(), ...External.entries },

  run: async ({ since_min }, context) => {
    const changesSince = minutesAgo(since_min);
    const located = await locateCaller(context, { changesSince });
    const external = externalOf(located, changesSince);
    const none = external.human_count + external.agent_count + external.git_count === 0;
    const note = none ? "None was seen. A project is watched only while a session runs in it." : undefined;
    return { project: located.checkout.name, ...external, note };
  },
});
