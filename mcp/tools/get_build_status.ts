import * as v from "valibot";
import type { BuildState } from "../../proto/gen/tma1/v1/situation_pb.ts";
import { clipText } from "../../shared/clip.ts";
import { optionalText } from "../arguments.ts";
import { locateCaller } from "../locate.ts";
import { maybeNumber, maybeText, maybeTime, texts, timeText } from "../results.ts";
import { defineTool } from "../tool.ts";

export const Build = v.object({
  tag: v.string(),
  command: v.string(),
  running: v.boolean(),
  watching: v.boolean(),
  last_event_at: v.string(),
  last_exit_code: maybeNumber,
  last_duration_ms: maybeNumber,
  errors_in_last_30min: v.number(),
  last_error_message: maybeText,
  last_error_at: maybeText,
});

export function buildOf(build: BuildState): v.InferOutput<typeof Build> {
  return {
    tag: build.tag,
    command: clipText(build.command, 400),
    running: build.running,
    watching: build.watching,
    last_event_at: timeText(build.lastEventAt),
    last_exit_code: build.lastExitCode,
    last_duration_ms: build.lastDurationMs,
    errors_in_last_30min: build.recentErrors,
    last_error_message: build.lastErrorMessage,
    last_error_at: maybeTime(build.lastErrorAt),
  };
}

export const getBuildStatus = defineTool({
  name: "get_build_status",
  title: "Build status",
  description: "The latest result of the build or watcher that the user runs under `tma1 build` in this project.",
  input: { tag: optionalText("Which build. Default: the one that was last active") },
  output: { project: v.string(), ...v.partial(Build).entries, other_tags: texts },

  run: async ({ tag }, context) => {
    const { checkout, builds } = await locateCaller(context);
    const build = builds.find((one) => tag === undefined || one.tag === tag);
    return {
      project: checkout.name,
      ...build && buildOf(build),
      other_tags: builds.filter((other) => other !== build).map((other) => other.tag),
      note: build
        ? undefined
        : `Nothing${tag ? ` tagged "${tag}"` : ""} ran under \`tma1 build\` here in the last day.`,
    };
  },
});
