import { digest } from "../../shared/digest.ts";
import { asText, fromJson } from "../common/content.ts";
import { describeTool, type ToolNames } from "../common/describe_tool.ts";
import type { ToolFacts } from "../common/line_events.ts";

export const TOOLS: ToolNames = {
  shell: ["bash", "powershell"],
  read: ["view"],
  edit: ["edit", "create"],
  search: ["grep", "rg", "glob"],
  fetch: ["web_fetch", "web_search"],
  delegate: ["task"],
};

/** The last line of a shell's result. Its shell id differs between two runs of one command. */
const EXITED = /\n?<(?:shellId: [^>\n]* completed|exited) with exit code (-?\d{1,10})>\s*$/;
const DENIED =
  /^(Permission denied and |Denied by |The user rejected |Tool '[^']*' does not exist|Multiple validation errors|"\w+": (Required|Expected))/;
const INTERRUPTED = /^The execution of this tool, or a previous tool was interrupted/;
const GUIDANCE = /\n\nTool "[^"\n]*" (?:succeeded|failed)\. Additional guidance from postToolUse\w* hooks:\n/;

/** Older versions give the arguments as JSON text. */
export function describeCall(toolName: string, args: unknown, cwd?: string): ToolFacts {
  const input = fromJson(args);
  return { ...describeTool(TOOLS, toolName, input, cwd), matchId: digest(`${toolName}\0${asText(input)}`) };
}

/** A command that exits non-zero is still a success to Copilot, so the code is read from the result. */
export function describeResult(toolName: string | undefined, text: string): { end: ToolFacts; output: string } {
  if (!isShell(toolName)) return { end: { outcome: "ok" }, output: text };
  const exited = EXITED.exec(text.slice(-200));
  if (!exited) return { end: { outcome: "ok", background: true }, output: text };
  const exitCode = Number(exited[1]);
  return { end: { outcome: exitCode === 0 ? "ok" : "failed", exitCode }, output: text.slice(0, -exited[0].length) };
}

/** A command that ran is a success whatever its exit code, so a shell's error means that it did not. */
export function describeError(toolName: string | undefined, message: string, code = ""): ToolFacts {
  if (INTERRUPTED.test(message)) return { outcome: "interrupted" };
  const neverRan = isShell(toolName) && code !== "timeout" && !EXITED.test(message.slice(-200));
  return { outcome: neverRan || /^(denied|rejected)$/.test(code) || DENIED.test(message) ? "denied" : "failed" };
}

function isShell(toolName = ""): boolean {
  return TOOLS.shell!.includes(toolName);
}

/** A tool's own result, and what hooks appended to it. */
export function splitGuidance(text: string): [result: string, guidance: string] {
  const mark = GUIDANCE.exec(text);
  return mark ? [text.slice(0, mark.index), text.slice(mark.index + mark[0].length)] : [text, ""];
}
