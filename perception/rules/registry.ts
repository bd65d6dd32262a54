import { buildBrokenAfterMyEdit } from "./build_broken_after_my_edit.ts";
import { contextPressure } from "./context_pressure.ts";
import { humanModifiedDuringSession } from "./human_modified_during_session.ts";
import { peerEditConflict } from "./peer_edit_conflict.ts";
import { repeatedFailedBuild } from "./repeated_failed_build.ts";
import type { Rule } from "./rule.ts";
import { staleFileView } from "./stale_file_view.ts";
import { testStuck } from "./test_stuck.ts";
import { toolLoop } from "./tool_loop.ts";

/** Where two rules of equal severity find one cause, the earlier one words it. */
export const RULES: Rule[] = [
  repeatedFailedBuild,
  buildBrokenAfterMyEdit,
  staleFileView,
  peerEditConflict,
  testStuck,
  toolLoop,
  humanModifiedDuringSession,
  contextPressure,
];
