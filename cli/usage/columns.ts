/** The columns of `--json` and `--csv`, and how the table shows them. */
import { clipText } from "../../shared/clip.ts";
import type { UsageRow } from "../../store/reports/usage.ts";
import type { Usage } from "../../store/reports/usage_sums.ts";
import { dollars, grouped } from "../output/numbers.ts";

const TITLE_CHARS = 48;

export interface Column<Source> {
  /** Its name in JSON and CSV. */
  name: string;
  value(source: Source): string | number | boolean | undefined;
  /** Absent for a column that the table leaves out. */
  title?: string;
  /** What the table shows, if not the value. */
  shown?(source: Source): string;
}

const period = (name: string, title: string): Column<UsageRow>[] => [{ name, title, value: (row) => row.period }];
const label = (
  name: string,
  title: string | undefined,
  field: keyof UsageRow,
  none = "(unknown)",
): Column<UsageRow> => ({
  name,
  title,
  value: (row) => row[field] as string | undefined,
  shown: (row) => row[field] as string | undefined ?? none,
});

const session = label("session_id", "Session", "sessionId", "");
const project = [label("project", "Project", "project", "(none)"), label("project_key", undefined, "projectKey")];
const title = {
  ...label("title", "Title", "title"),
  shown: (row: UsageRow): string => clipText(row.title ?? "", TITLE_CHARS),
};
const agent = label("agent_source", "Agent", "agentSource");

export const GROUPINGS = new Map<string, Column<UsageRow>[]>([
  ["hour", period("hour", "Hour")],
  ["day", period("day", "Day")],
  ["week", period("week", "Week of")],
  ["month", period("month", "Month")],
  ["session", [session, agent, ...project, title, {
    name: "last_call_at",
    value: ({ lastCallAt }) => new Date(lastCallAt).toISOString(),
  }]],
  ["project", project],
  ["branch", [...project, label("git_branch", "Branch", "gitBranch", "(none)")]],
  ["model", [label("model", "Model", "model")]],
  ["agent", [agent]],
  ["subagent", [
    label("agent_id", "Subagent", "agentId", "(main threads)"),
    label("agent_type", "Type", "agentType", ""),
    session,
  ]],
]);

function count(name: string, title: string | undefined, field: keyof Usage): Column<Usage> {
  return { name, title, value: (usage) => usage[field] as number, shown: (usage) => grouped(usage[field] as number) };
}

export const FIGURES: Column<Usage>[] = [
  count("calls", "Calls", "calls"),
  count("failed_calls", undefined, "failedCalls"),
  count("sessions", undefined, "sessions"),
  count("input_tokens", "Input", "inputTokens"),
  count("cache_read_tokens", "Cache read", "cacheReadTokens"),
  count("cache_creation_tokens", "Cache write", "cacheCreationTokens"),
  count("output_tokens", "Output", "outputTokens"),
  count("reasoning_tokens", undefined, "reasoningTokens"),
  count("total_tokens", undefined, "totalTokens"),
  {
    name: "cache_hit_rate",
    title: "Cached",
    value: ({ cacheHitRate }) => cacheHitRate,
    shown: ({ cacheHitRate }) => cacheHitRate === undefined ? "" : `${Math.floor(100 * cacheHitRate)}%`,
  },
  { name: "cache_saved_usd", value: ({ cacheSavedUsd }) => cacheSavedUsd },
  { name: "cost_usd", title: "Cost", value: ({ costUsd }) => costUsd, shown: costOf },
  { name: "partial", value: ({ unpricedCalls }) => unpricedCalls > 0 },
  count("unpriced_calls", undefined, "unpricedCalls"),
];

export function costOf({ costUsd, unpricedCalls }: Usage): string {
  return costUsd === undefined ? "unknown" : `${unpricedCalls > 0 ? ">" : ""}${dollars(costUsd)}`;
}
