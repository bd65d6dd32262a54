import * as v from "valibot";
import { sessionIdArgument } from "../arguments.ts";
import { type Located, locateSession, sessionNote } from "../locate.ts";
import { maybeText, maybeTime, texts, timeText } from "../results.ts";
import { defineTool } from "../tool.ts";

const MAX_LISTED = 20;

export const Anomalies = v.array(v.object({
  kind: v.string(),
  severity: v.string(),
  channel: v.pipe(v.string(), v.description("stop_block if it can hold the end of a turn")),
  evidence: v.string(),
  suggestion: v.string(),
  related_files: texts,
  agent_id: maybeText,
  since: v.string(),
  first_emitted_at: v.pipe(maybeText, v.description("When the agent was told. Absent if it has not been")),
}));

export function anomaliesOf({ session }: Located): v.InferOutput<typeof Anomalies> {
  return (session?.findings ?? []).slice(0, MAX_LISTED).map((finding) => ({
    kind: finding.kind,
    severity: finding.severity,
    channel: finding.blocksStop ? "stop_block" : "user_prompt_submit",
    evidence: finding.evidence,
    suggestion: finding.suggestion,
    related_files: finding.relatedFiles,
    agent_id: finding.agentId,
    since: timeText(finding.since),
    first_emitted_at: maybeTime(finding.sentAt),
  }));
}

export const getAnomalies = defineTool({
  name: "get_anomalies",
  title: "Anomalies",
  description: "The problems that stand in a running session, such as a build that keeps failing or a file that " +
    "changed after it was read, each with its evidence and a next step.",
  input: { session_id: sessionIdArgument },
  output: { session_id: maybeText, count: v.number(), anomalies: Anomalies },

  run: async ({ session_id }, context) => {
    const located = await locateSession(context, { sessionId: session_id });
    const anomalies = anomaliesOf(located);
    const unheard = located.sessionId && !located.session &&
      "No hook of this session was heard within the last day, so nothing is known to stand.";
    const note = unheard || sessionNote(located, true) || (anomalies.length === 0 ? "Nothing stands." : undefined);
    return { session_id: located.sessionId, count: anomalies.length, anomalies, note };
  },
});
