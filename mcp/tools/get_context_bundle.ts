import * as v from "valibot";
import { minutesAgo, optionalText, sessionIdArgument } from "../arguments.ts";
import { locateSession, sessionNote } from "../locate.ts";
import { timeText } from "../results.ts";
import { defineTool } from "../tool.ts";
import { Anomalies, anomaliesOf } from "./get_anomalies.ts";
import { Build, buildOf } from "./get_build_status.ts";
import { External, externalOf, RECENT_MINUTES } from "./get_external_changes.ts";
import { Profile, profileOf } from "./get_project_state.ts";
import { SessionState, sessionStateOf, storedSummary } from "./get_session_state.ts";

export const getContextBundle = defineTool({
  name: "get_context_bundle",
  title: "Context bundle",
  description: "Your bearings in one call: your session so far, its standing problems, the latest build, what others " +
    "changed in the last 30 minutes, and what kind of project this is.",
  input: { session_id: sessionIdArgument, cwd: optionalText("A folder of the project. Default: the session's") },
  output: {
    project: v.string(),
    generated_at: v.string(),
    session: v.optional(SessionState),
    anomalies: Anomalies,
    build: v.optional(Build),
    external: External,
    project_state: v.optional(v.object({ root: v.string(), ...Profile.entries })),
  },

  run: async ({ session_id, cwd }, context) => {
    const changesSince = minutesAgo(RECENT_MINUTES);
    const located = await locateSession(context, { sessionId: session_id, cwd, changesSince, withProfile: true });
    const { checkout, builds: [build], profile } = located;
    const session = sessionStateOf(located, await storedSummary(context, located));
    return {
      project: checkout.name,
      generated_at: timeText(Date.now()),
      session,
      anomalies: anomaliesOf(located),
      build: build && buildOf(build),
      external: externalOf(located, changesSince),
      project_state: profile && { root: checkout.root, ...profileOf(profile) },
      note: sessionNote(located, !!session),
    };
  },
});
