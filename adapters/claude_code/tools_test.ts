import assert from "node:assert/strict";
import { describeError, statesExitCode } from "./tools.ts";

Deno.test("a Claude Code call that never ran is no failure", () => {
  for (
    const [error, outcome] of Object.entries({
      "<tool_use_error>Cancelled: parallel tool call Bash(make) errored</tool_use_error>": "interrupted",
      "<tool_use_error>Sibling tool call errored</tool_use_error>": "interrupted",
      "Exit code 137\n[Request interrupted by user for tool use]": "interrupted",
      "Hook PreToolUse:Agent denied this tool": "denied",
      "PreToolUse:mcp__my-db__query hook error: no": "denied",
      "Tool permission request failed: Error: Stream closed": "denied",
      "A model is temporarily unavailable, so auto mode cannot determine the safety of Bash right now.": "denied",
      "<tool_use_error>InputValidationError: Read failed due to the following issue": "denied",
      "<tool_use_error>Error: No such tool available: bash</tool_use_error>": "denied",
      "MCP error -32602: Input validation error": "denied",
      "<tool_use_error>String to replace not found in file.</tool_use_error>": "failed",
      "Exit code 1\nThe deployment requires approval": "failed",
    })
  ) assert.equal(describeError(error).outcome, outcome, error);
});

Deno.test("a command's error with no exit code is a refusal, in the versions that always state one", () => {
  const outcomeOf = (error: string, tool: string, version?: string) =>
    describeError(error, statesExitCode(tool, version)).outcome;
  assert.equal(outcomeOf("Format your code first", "Bash", "2.1.36"), "denied");
  assert.equal(outcomeOf("Format your code first", "Bash", "1.0.90"), "failed");
  assert.equal(outcomeOf("Format your code first", "Bash"), "failed");
  assert.equal(outcomeOf("File does not exist.", "Read", "2.1.36"), "failed");
  assert.equal(outcomeOf("Exit code 2\nno", "Bash", "2.1.36"), "failed");
  assert.equal(outcomeOf("Command timed out after 2m 0s", "Bash", "2.1.36"), "failed");
});
