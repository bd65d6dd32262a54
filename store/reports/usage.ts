import { UserError } from "../../shared/errors.ts";
import type { Reader } from "../engine.ts";
import { compare } from "../merge_rows.ts";
import { join, raw, type Sql, sql } from "../sql.ts";
import { activity, countedCalls, sessions } from "../tables.ts";
import { bucketOf } from "./buckets.ts";
import { callsMatching, type Filter } from "./filter.ts";
import { describePeriod, type Period, type PeriodColumns, periodColumns, PERIODS } from "./periods.ts";
import {
  SESSION_SUMS,
  sessionSums,
  sumsOfSessionSums,
  type Usage,
  usageOf,
  type UsageSums,
  usageSums,
} from "./usage_sums.ts";

export interface UsageOptions {
  groupBy?: readonly string[];
  /** This machine's by default. */
  timeZone?: string;
  /** Also groups by the buckets between these times. */
  edges?: readonly number[];
  /** Keeps only this many of the dearest rows. */
  limit?: number;
}

export interface UsageReport {
  /** Oldest period first, then dearest first. */
  rows: UsageRow[];
  totals: Usage;
  unpricedModels: string[];
}

export interface UsageRow extends Labels {
  usage: Usage;
  period?: string;
  periodStart?: number;
  bucket?: number;
  lastCallAt: number;
}

type Label = "sessionId" | "title" | "project" | "projectKey" | "gitBranch" | "model" | "agentSource" | "agentId";
type Labels = Partial<Record<Label | "agentType", string>>;

/** Columns by name, from a call `c`, its session `s` and its subagent `a`. */
interface Grouping {
  keys: Record<string, Sql>;
  /** What describes a group without splitting it. */
  labels?: Record<string, Sql>;
  /** The columns of `c` that these need, besides its session. */
  reads?: string[];
}

const projectName = { project: sql`s.project` };
const projectKey = { project_key: sql`s.project_key` };

const GROUPINGS = new Map<string, Grouping>([
  ["session", {
    keys: { of_session: sql`c.session_id` },
    labels: { agent_source: sql`c.agent_source` },
    reads: ["agent_source"],
  }],
  ["project", { keys: projectKey, labels: projectName }],
  // Every project has a `main`.
  ["branch", {
    keys: { ...projectKey, git_branch: sql`coalesce(c.git_branch, s.git_branch)` },
    labels: projectName,
    reads: ["git_branch"],
  }],
  ["model", { keys: { model: sql`c.model` }, reads: ["model"] }],
  ["agent", { keys: { agent_source: sql`c.agent_source` }, reads: ["agent_source"] }],
  ["subagent", {
    keys: { agent_id: sql`c.agent_id`, of_parent: sql`CASE WHEN c.agent_id IS NOT NULL THEN c.session_id END` },
    labels: { agent_type: sql`a.agent_type` },
    reads: ["agent_id"],
  }],
]);

/** @throws {UserError} for an unknown grouping or time zone. */
export async function usage(reader: Reader, filter: Filter, options: UsageOptions = {}): Promise<UsageReport> {
  const calls = sql`FROM ${countedCalls} c WHERE ${callsMatching(filter, "c")}`;
  const [rows, [sums]] = await Promise.all([
    usageRows(reader, filter, options),
    reader.query<UsageSums>(sql`SELECT ${usageSums} ${calls}`),
  ]);
  const unpriced = sums!.unpricedCalls === 0 ? [] : await reader.query<{ name: string }>(sql`
    SELECT DISTINCT CASE WHEN service_tier = 'fast' THEN model || ' (fast)' ELSE model END AS "name"
    ${calls} AND cost_usd IS NULL AND model IS NOT NULL
      AND (input_tokens IS NOT NULL OR output_tokens IS NOT NULL)`);
  return { rows, totals: usageOf(sums!), unpricedModels: unpriced.map(({ name }) => name).sort() };
}

/** The report without its totals, which take a second pass over the calls. */
export async function usageRows(reader: Reader, filter: Filter, options: UsageOptions): Promise<UsageRow[]> {
  const { groupBy = [], timeZone = Temporal.Now.timeZoneId(), edges = [], limit = 0 } = options;
  if (groupBy.length + edges.length === 0) return [];
  const period = periodIn(groupBy);
  const groupings = groupBy.flatMap((name) => GROUPINGS.get(name) ?? []);
  const times = {
    ...period && periodColumns(period, sql`c.ts`, timeZone),
    ...edges.length > 0 && { bucket: bucketOf(sql`c.ts`, edges) },
  };
  for (const name of Object.keys(times)) groupings.push({ keys: { [name]: raw(`c.${name}`) } });
  const keys: Record<string, Sql> = Object.assign({}, ...groupings.map(({ keys }) => keys));
  const columns: Record<string, Sql> = Object.assign({}, ...groupings.map(({ labels }) => labels), keys);
  const shown = Object.keys(columns).map((name) => raw(name in keys ? name : `min(${name}) AS ${name}`));

  const keyNames = join(Object.keys(keys).map(raw));

  type Found = UsageSums & PeriodColumns & Omit<UsageRow, "usage"> & { ofSession?: string; ofParent?: string };
  const grouped = sql`
    SELECT ${join(shown)}, ${sumsOfSessionSums}, max(last_call_at) AS last_call_at
    FROM (
      SELECT ${join(Object.entries(columns).map(([name, value]) => sql`${value} AS ${raw(name)}`))},
        c.session_id, c.last_call_at, ${join(SESSION_SUMS.map((name) => raw(`c.${name}`)))}
      FROM (${bySession(filter, groupings, times)}) c ${"project" in columns ? withSession : raw("")}
        ${"agent_type" in columns ? withSubagent : raw("")}
    ) parts
    GROUP BY ${keyNames} ${limit > 0 ? sql`ORDER BY cost_usd DESC NULLS LAST, ${keyNames} LIMIT ${limit}` : raw("")}`;
  const found = await reader.query<Found>("of_session" in keys ? withTitles(grouped, "project" in columns) : grouped);

  return found.map((row): UsageRow => {
    const { title, project, projectKey, gitBranch, model, agentSource, agentId, agentType, bucket, lastCallAt } = row;
    const labels = { title, project, projectKey, gitBranch, model, agentSource, agentId, agentType };
    const when = period && describePeriod(period, row, timeZone);
    return { usage: usageOf(row), ...when, sessionId: row.ofSession ?? row.ofParent, ...labels, bucket, lastCallAt };
  }).sort(inReportOrder);
}

/** Each session's part of each group, so that joins and the count of sessions do not run once for every call. */
function bySession(filter: Filter, groupings: readonly Grouping[], times: Record<string, Sql>): Sql {
  const columns = [
    ...new Set(["session_id", ...groupings.flatMap(({ reads }) => reads ?? [])]).values().map(raw),
    ...Object.entries(times).map(([name, value]) => sql`${value} AS ${raw(name)}`),
  ];
  return sql`
    SELECT ${join(columns)}, ${sessionSums}, max(ts) AS last_call_at
    FROM ${countedCalls} c WHERE ${callsMatching(filter, "c")} GROUP BY ${
    join(columns.map((_, at) => raw(`${at + 1}`)))
  }`;
}

/** Joins after grouping, so that a title is read once and not for each call. */
function withTitles(grouped: Sql, hasProject: boolean): Sql {
  return sql`
    SELECT g.*, s.title ${raw(hasProject ? "" : ", s.project, s.project_key")}
    FROM (${grouped}) g LEFT JOIN ${sessions} s ON s.session_id = g.of_session`;
}

function inReportOrder(a: UsageRow, b: UsageRow): number {
  return (a.periodStart ?? 0) - (b.periodStart ?? 0) || (b.usage.costUsd ?? -1) - (a.usage.costUsd ?? -1) ||
    b.usage.totalTokens - a.usage.totalTokens || compare(JSON.stringify(a), JSON.stringify(b));
}

const withSession = sql`LEFT JOIN ${sessions} s ON s.session_id = c.session_id`;
const withSubagent = sql`
  LEFT JOIN (
    SELECT session_id, agent_id, min(agent_type) AS agent_type FROM ${activity}
    WHERE agent_id IS NOT NULL AND agent_type IS NOT NULL GROUP BY session_id, agent_id
  ) a ON a.session_id = c.session_id AND a.agent_id = c.agent_id`;

function periodIn(groupBy: readonly string[]): Period | undefined {
  const known = [...PERIODS, ...GROUPINGS.keys()];
  const unknown = groupBy.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new UserError(`Cannot group by "${unknown}". Choose from ${known.join(", ")}.`);
  const [period, another] = PERIODS.filter((name) => groupBy.includes(name));
  if (another) throw new UserError(`Cannot group by both ${period} and ${another}. Choose one.`);
  return period;
}
