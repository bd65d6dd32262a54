import { repeatedFailedBuild } from "./repeated_failed_build.ts";
import type { Rule } from "./rule.ts";

/** Where two rules find one cause, the earlier one words it. */
export const RULES: Rule[] = [
  repeatedFailedBuild,
];
