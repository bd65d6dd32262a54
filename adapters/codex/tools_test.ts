import assert from "node:assert/strict";
import { readResult } from "./tools.ts";

Deno.test("a Codex call that was not let run is no failure", () => {
  const failedFor = `exec_command failed for \`/bin/zsh -lc 'make ${"target ".repeat(50)}'\``;
  for (
    const [text, outcome] of Object.entries({
      [`${failedFor}: CreateProcess { message: "Rejected(\\"blocked by policy\\")" }`]: "denied",
      [`${failedFor}: SandboxDenied { message: "operation not permitted" }`]: "denied",
      "failed to parse function arguments: duplicate field `cmd`": "denied",
      "unsupported call: bash": "denied",
      "aborted by user after 10.2s": "interrupted",
      "apply_patch verification failed: Failed to find expected lines": "failed",
      "Exit code: 2\nWall time: 1 seconds\nOutput:\nunsupported call": "failed",
    })
  ) assert.equal(readResult(text).end.outcome, outcome, text);
});
