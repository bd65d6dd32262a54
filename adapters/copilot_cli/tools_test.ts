import assert from "node:assert/strict";
import { describeError } from "./tools.ts";

Deno.test("a Copilot CLI call that never ran is no failure", () => {
  for (
    const [tool, message, outcome] of [
      ["task", "The execution of this tool, or a previous tool was interrupted.", "interrupted"],
      ["curl", "Tool 'curl' does not exist.", "denied"],
      ["read_bash", 'Multiple validation errors:\n- "shellId": Required', "denied"],
      ["view", '"path": Required', "denied"],
      ["bash", "Not in this repository", "denied"],
      ["bash", "no rule\n<exited with exit code 2>", "failed"],
      ["view", "Path does not exist", "failed"],
    ] as const
  ) assert.equal(describeError(tool, message).outcome, outcome, message);
});
