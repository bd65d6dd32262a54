import * as v from "valibot";
import type { CheckoutProfile } from "../../proto/gen/tma1/v1/situation_pb.ts";
import { locateCaller } from "../locate.ts";
import { maybeText, texts, timeText } from "../results.ts";
import { defineTool } from "../tool.ts";

export const Profile = v.object({
  indexed_at: v.string(),
  language: maybeText,
  frameworks: texts,
  build_system: maybeText,
  test_framework: maybeText,
  build_command: maybeText,
  test_command: maybeText,
  key_files: texts,
  top_level_dirs: texts,
});

export function profileOf(profile: CheckoutProfile): v.InferOutput<typeof Profile> {
  return {
    indexed_at: timeText(profile.ts),
    language: profile.language,
    frameworks: profile.frameworks,
    build_system: profile.buildSystem,
    test_framework: profile.testFramework,
    build_command: profile.buildCommand,
    test_command: profile.testCommand,
    key_files: profile.keyFiles,
    top_level_dirs: profile.topLevelDirs,
  };
}

export const getProjectState = defineTool({
  name: "get_project_state",
  title: "Project state",
  description:
    "What kind of project this is: its language, frameworks, build and test commands, key files and folders.",
  input: {},
  output: { project: v.string(), root: v.string(), ...Profile.entries },

  run: async (_, context) => {
    const { checkout: { name, root }, profile } = await locateCaller(context, { withProfile: true });
    if (!profile) throw new Error(`The tma1 server cannot read the folder ${root}.`);
    return { project: name, root, ...profileOf(profile) };
  },
});
