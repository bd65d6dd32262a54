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
const GUIDANCE = /\n\nTool "[^"\n]*" (?:succeeded|failed)\. Additional guidance from postToolUse\w* hooks:\n/;

/** Older versions give the arguments as JSON text. */
export function describeCall(toolName: string, args: unknown, cwd?: string): ToolFacts {
  const input = fromJson(args);
  return { ...describeTool(TOOLS, toolName, input, cwd), matchId: digest(`${toolName}\0${asText(input)}`) };
}

/** A command that exits non-zero is still a success to Copilot, so the code is read from the result. */
export function describeResult(toolName: string | undefined, text: string): { end: ToolFacts; output: string } {
  if (!TOOLS.shell!.includes(toolName ?? "")) return { end: { outcome: "ok" }, output: text };
  const exited = EXITED.exec(text.slice(-200));
  if (!exited) return { end: { outcome: "ok", background: true }, output: text };
  const exitCode = Number(exited[1]);
  return { end: { outcome: exitCode === 0 ? "ok" : "failed", exitCode }, output: text.slice(0, -exited[0].length) };
}

export function describeError(message: string, code = ""): ToolFacts {
  const denied = /^(denied|rejected)$/.test(code) ||
    /^(Permission denied and |Denied by |The user rejected )/.test(message);
  return { outcome: denied ? "denied" : "failed" };
}

/** A tool's own result, and what hooks appended to it. */
export function splitGuidance(text: string): [result: string, guidance: string] {
  const mark = GUIDANCE.exec(text);
  return mark ? [text.slice(0, mark.index), text.slice(mark.index + mark[0].length)] : [text, ""];
}
