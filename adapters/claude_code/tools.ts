import { resolve } from "node:path";
import * as v from "valibot";
import type { ToolAction, ToolEvent } from "../../perception/events.ts";
import { digest } from "../../shared/digest.ts";
import { maybe, maybeText } from "../common/fields.ts";

const ACTIONS = new Map<string, ToolAction>([
  ["Read", "read"],
  ["NotebookRead", "read"],
  ["Edit", "edit"],
  ["MultiEdit", "edit"],
  ["Write", "edit"],
  ["NotebookEdit", "edit"],
  ["Bash", "shell"],
  ["PowerShell", "shell"],
  ["Grep", "search"],
  ["Glob", "search"],
  ["LS", "search"],
  ["WebFetch", "fetch"],
  ["WebSearch", "fetch"],
  ["Agent", "delegate"],
  ["Task", "delegate"],
]);

const ToolInput = v.fallback(
  v.object({
    file_path: maybeText,
    notebook_path: maybeText,
    command: maybeText,
    run_in_background: maybe(v.boolean()),
  }),
  {},
);

/** What a call's name and arguments say of it. */
export function describeCall(toolName: string, input: unknown, cwd?: string): Partial<ToolEvent> {
  const action = ACTIONS.get(toolName) ?? "other";
  const { file_path, notebook_path, command, run_in_background } = v.parse(ToolInput, input);
  const path = action === "read" || action === "edit" ? file_path ?? notebook_path : undefined;
  if (action === "shell") {
    // The description is free text that changes between two runs of one command.
    return { toolName, action, command, cwd, background: run_in_background, inputDigest: digest(command ?? "") };
  }
  const paths = path === undefined ? undefined : [cwd ? resolve(cwd, path) : path];
  return { toolName, action, paths, inputDigest: digest(JSON.stringify(input) ?? "") };
}

const INTERRUPTED = anyOf(
  /\[Request interrupted by user|^Interrupted by user|Command was aborted before completion/,
  /^(<tool_use_error>)?(Sibling tool call|Cancelled: )/,
);
/** Refused by the user, by a rule, by a hook, or for its name or arguments. */
const DENIED = anyOf(
  /^The user doesn't want to |^Permission (to use|for this) |requested permissions to |requires approval/,
  /^Tool permission request failed|auto mode cannot determine the safety|was blocked\. For security/,
  /^\w+:\S+ hook error|^Hook \w+:\S+ denied this tool/,
  /^(<tool_use_error>)?(Blocked:|InputValidationError|Error: No such tool)|^MCP error -32602/,
);
const RAN = /^(Error: )?Command (timed out|failed)/;

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

/**
 * Claude Code tells a refusal, an interrupt and an exit code only in the words of the error.
 *
 * @param expectsExitCode is true if the error would have one had the call run. A hook refuses in words of its own.
 */
export function describeError(output: string, expectsExitCode = false): Partial<ToolEvent> {
  const exitCode = /^(?:Error: )?Exit code (\d{1,9})\b/.exec(output)?.[1];
  const ran = exitCode !== undefined || RAN.test(output);
  const ended = { output, exitCode: exitCode === undefined ? undefined : Number(exitCode) };
  if (!ran && DENIED.test(output.slice(0, 1000))) return { ...ended, outcome: "denied" };
  if (INTERRUPTED.test(output)) return { ...ended, outcome: "interrupted" };
  return { ...ended, outcome: !ran && expectsExitCode ? "denied" : "failed" };
}

/** Whether this version begins the error of each command that ran with its exit code. It is known of 2.1 and later. */
export function statesExitCode(toolName = "", version = "0"): boolean {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return ACTIONS.get(toolName) === "shell" && (major > 2 || (major === 2 && minor >= 1));
}
