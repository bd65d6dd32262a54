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

const INTERRUPTED =
  /\[Request interrupted by user|^Interrupted by user|Command was aborted before completion|^<tool_use_error>Sibling tool call/;
const DENIED =
  /^The user doesn't want to |^<tool_use_error>Blocked:|^Permission (to use|for this) |requested permissions to |requires approval|was blocked\. For security|^\w+:\w+ hook error/;

/** Claude Code tells a refusal, an interrupt and an exit code only in the words of the error. */
export function describeError(output: string): Partial<ToolEvent> {
  const exitCode = /^(?:Error: )?Exit code (\d{1,9})\b/.exec(output)?.[1];
  const denied = exitCode === undefined && DENIED.test(output.slice(0, 1000));
  const outcome = denied ? "denied" : INTERRUPTED.test(output) ? "interrupted" : "failed";
  return { outcome, output, exitCode: exitCode === undefined ? undefined : Number(exitCode) };
}
