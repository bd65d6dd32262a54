import * as v from "valibot";
import type { ToolOutcome } from "../../perception/events.ts";
import { fromJson } from "../common/content.ts";
import { describeTool, type ToolNames } from "../common/describe_tool.ts";
import type { ToolFacts } from "../common/line_events.ts";

const TOOLS: ToolNames = {
  shell: ["exec_command", "shell", "shell_command", "local_shell", "container.exec"],
  read: ["read_file", "view_image"],
  search: ["grep_files", "list_dir"],
  fetch: ["web_search"],
  delegate: ["spawn_agent"],
};

/** The code-mode script and its waits, and a poll of a running command. Each only serves other calls. */
export const CARRIERS: ReadonlySet<string> = new Set(["exec", "wait", "write_stdin"]);

const REFUSED = /^(?:\S+ ){0,2}rejected\b|^(?:Command|Tool call) blocked by/;
const INVALID = /^failed to parse function arguments|^unsupported (?:custom tool )?call/;
/** The reviewer, a policy or the sandbox stopped it. The command stands before the reason, and may be long. */
const NOT_LET_RUN = /^\S+ failed(?: for `[^]*?`)?: (?:CreateProcess|SandboxDenied|Rejected)\b/;
const ABORTED = /^(?:Wall time.*\n)?aborted\b/;
const FAILED = /^(?:\S+ ){0,2}failed\b|^failed to |^Script failed/;

/** What the `shell` tool of older versions answers. */
const JsonResult = v.object({ output: v.string(), metadata: v.object({ exit_code: v.number() }) });

export function describeCall(toolName: string, input: unknown, cwd?: string): ToolFacts {
  return describeTool(TOOLS, toolName, input, cwd);
}

/** One name for a tool, which rollouts and telemetry split into a namespace and a name. */
export function qualifiedName(name: string, namespace = ""): string {
  return namespace.startsWith("mcp__") ? `${namespace.replace(/__$/, "")}__${name}` : name;
}

function endedWith(exitCode: number): ToolFacts {
  return { outcome: exitCode === 0 ? "ok" : "failed", exitCode };
}

export interface Result {
  /** Has no outcome while the command runs on. */
  end: ToolFacts;
  output: string;
  /** The process that later polls name. */
  processId?: string;
}

/** What a tool told the model. Outside paginated rollouts, its header is the only place that has the exit code. */
export function readResult(text: string): Result {
  const json = text.startsWith('{"output"') && fromJson(text);
  if (v.is(JsonResult, json)) return { end: endedWith(json.metadata.exit_code), output: json.output };

  const header = /^(?:Chunk ID|Wall time|Exit code):.*\n(?:.*\n){0,5}?Output:\n?/.exec(text)?.[0] ?? "";
  const output = text.slice(header.length);
  const exitCode = /^(?:Process exited with code|Exit code:) (-?\d{1,10})$/m.exec(header)?.[1];
  if (exitCode !== undefined) return { end: endedWith(Number(exitCode)), output };
  const processId = /^Process running with session ID (\d+)$/m.exec(header)?.[1];
  if (processId !== undefined) return { end: {}, output, processId };

  return { end: { outcome: outcomeIn(text) }, output };
}

function outcomeIn(text: string): ToolOutcome {
  const opening = text.slice(0, 200);
  if (REFUSED.test(opening) || INVALID.test(opening) || NOT_LET_RUN.test(text)) return "denied";
  if (ABORTED.test(opening)) return "interrupted";
  return FAILED.test(opening) ? "failed" : "ok";
}
