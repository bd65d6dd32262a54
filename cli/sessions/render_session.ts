import type { ConversationMessage, SessionSummary } from "../../proto/gen/tma1/v1/session_pb.ts";
import { styled } from "../output/styled.ts";
import { terminalLine } from "../output/terminal_text.ts";
import { costText, localTime } from "./present.ts";

/** How a session is written out. Each part ends in a line break. */
export interface Layout {
  title(text: string): string;
  heading(text: string): string;
  item(text: string, literal: string): string;
  /** `prose` is what a person or a model wrote to be read. */
  body(text: string, prose: boolean): string;
}

/** Keeps line breaks and tabs, and shows any other control character. */
function shown(text: string): string {
  return text.trimEnd().replace(/\r\n/g, "\n").replace(/[^\n\t]+/g, terminalLine);
}

export const TEXT: Layout = {
  title: (text) => `${styled("bold", terminalLine(text))}\n`,
  heading: (text) => `\n${styled("bold", terminalLine(text))}\n`,
  item: (text, literal) => `  ${text}${terminalLine(literal)}\n`,
  body: (text) => `${shown(text).replace(/^(?=.)/gm, "  ")}\n`,
};

function fenceFor(text: string, shortest: number): string {
  return "`".repeat(text.matchAll(/`+/g).reduce((length, [run]) => Math.max(length, run.length + 1), shortest));
}

function markdownLine(text: string): string {
  return terminalLine(text).replace(/[\\`*_[\]<&]/g, "\\$&");
}

/** Prose keeps its formatting, but inside a quote that it cannot leave, and with no HTML and no image. */
export const MARKDOWN: Layout = {
  title: (text) => `# ${markdownLine(text)}\n\n`,
  heading: (text) => `\n## ${markdownLine(text)}\n\n`,
  item: (text, literal) => `- ${text}${fenceFor(literal, 1)} ${terminalLine(literal)} ${fenceFor(literal, 1)}\n`,
  body(text: string, prose: boolean): string {
    if (prose && !/<[a-z/!?]|!\[/i.test(text)) return `${shown(text).replace(/^/gm, "> ")}\n`;
    return `${fenceFor(text, 3)}\n${shown(text)}\n${fenceFor(text, 3)}\n`;
  },
};

export function renderSummary(summary: SessionSummary, layout: Layout): string {
  const [head, totals] = [summary.head!, summary.totals!];
  const facts = {
    Session: head.sessionId,
    Agent: [head.agentSource, ...totals.models].join(", "),
    Folder: head.cwd,
    Branch: head.gitBranch,
    Time: `${localTime(head.startedAt)} to ${localTime(head.lastActivityAt)}`,
    Work: `${totals.calls} model calls, ${totals.toolCalls} tool calls, ${costText(totals)}`,
  };
  const list = (heading: string, count: number, items: string[]): string =>
    count === 0
      ? ""
      : layout.heading(count > items.length ? `${heading} (the last ${items.length} of ${count})` : heading) +
        items.join("");
  return [
    layout.title(head.title ?? "Untitled session"),
    ...Object.entries(facts).map(([name, value]) => value ? layout.item(`${name}: `, value) : ""),
    list("Files changed", summary.filesChangedCount, summary.filesChanged.map(({ path }) => layout.item("", path))),
    list(
      "Commands that failed",
      summary.failedCommandsCount,
      summary.failedCommands.map(({ command, failures, passedLater }) =>
        layout.item(`${failures}×${passedLater ? ", then passed" : ""}: `, command)
      ),
    ),
  ].join("");
}

export function renderMessage(message: ConversationMessage, layout: Layout): string {
  const { ts, messageType, author, content, toolName = "Tool", outcome = "ok", agentId } = message;
  const speakers: Record<string, string> = {
    user: author === "person" ? "User" : author === "tma1" ? "tma1" : "System",
    assistant: "Assistant",
    thinking: "Thinking",
    tool_use: toolName,
    tool_result: `${toolName} ${outcome === "ok" ? "result" : outcome}`,
  };
  const heading = [speakers[messageType], agentId && `subagent ${agentId}`, localTime(ts)].filter(Boolean).join(" · ");
  return layout.heading(heading) + layout.body(content, !messageType.startsWith("tool_"));
}
