/** The small parts that several of a session's views show. */
import { Bot, FilePen, FileText, Globe, type LucideIcon, Search, Terminal, Wrench } from "lucide-preact";
import type { VNode } from "preact";
import type { SessionState, ToolStep } from "../../../proto/gen/tma1/v1/replay_pb.ts";
import { Select } from "../../kit/controls.tsx";
import { Badge } from "../../kit/marks.tsx";
import { route, setParams } from "../../state/route.ts";
import { t } from "./strings.ts";
import { threadName } from "./use_session.ts";

const ICONS: Record<string, LucideIcon> = {
  read: FileText,
  edit: FilePen,
  shell: Terminal,
  search: Search,
  fetch: Globe,
  delegate: Bot,
};
const CHANNELS = ["session_start", "user_prompt_submit", "post_tool_use", "stop_block"] as const;

export function ToolIcon({ action = "" }: { action?: string }): VNode {
  const Icon = ICONS[action] ?? Wrench;
  return <Icon aria-hidden />;
}

/** Says nothing of a call that went well. */
export function Outcome({ tool: { outcome, exitCode } }: { tool: ToolStep }): VNode | null {
  if (outcome === "denied" || outcome === "interrupted") return <Badge tone="warn">{t[outcome]}</Badge>;
  if (outcome !== "failed") return null;
  return <Badge tone="bad">{exitCode ? t.exitCode({ code: String(exitCode) }) : t.failed}</Badge>;
}

export function channelName(channel: string | undefined): string | undefined {
  const known = CHANNELS.find((one) => one === channel);
  return known && t[known];
}

export function triggerName(trigger: string | undefined): string | undefined {
  return trigger === "auto" || trigger === "manual" ? t[trigger] : trigger;
}

/** Advice without the tag that wraps it for the agent. */
export function adviceText(text: string): string {
  return text.replace(/^\s*<tma1-context>\s*|<\/tma1-context>\s*$/g, "").trimEnd();
}

/** The thread that the URL picks: a subagent's id, empty for the main thread, or undefined for all. */
export function chosenThread(): string | undefined {
  const { thread } = route.value.params;
  return thread === "main" ? "" : thread;
}

export function ThreadSelect({ session: { subagents }, all }: { session: SessionState; all?: boolean }): VNode | null {
  if (subagents.length === 0) return null;
  const { thread = all ? "" : "main" } = route.value.params;
  return (
    <Select
      label={t.thread}
      value={thread}
      options={[
        ...all ? [["", t.allThreads] as const] : [],
        ["main", t.mainThread],
        ...subagents.map(({ agentId }) => [agentId, threadName(subagents, agentId)] as const),
      ]}
      onChange={(thread) => setParams({ thread })}
    />
  );
}
