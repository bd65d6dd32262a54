import type { Answer } from "../../server/recorder/usage_routes.ts";
import type { UsageRow } from "../../store/reports/usage.ts";
import { printCsv, printJson, printLines, printTable } from "../output/print.ts";
import { type Column, FIGURES } from "./columns.ts";
import { notesOn } from "./notes.ts";

type Labels = readonly Column<UsageRow>[];
type Fields = Record<string, unknown>;

export function printUsageJson({ report, pace }: Answer, labels: Labels, timeZone: string): Promise<void> {
  const { lastHour } = pace;
  const iso = (ts?: number): string | null => ts === undefined ? null : new Date(ts).toISOString();
  return printJson({
    rows: recordsOf(report.rows, labels),
    totals: { ...filled({}, report.totals, FIGURES), unpriced_models: report.unpricedModels },
    timezone: timeZone,
    burn_rate: {
      usd_per_hour: lastHour.costUsd ?? null,
      tokens_per_minute: lastHour.totalTokens / 60,
      partial: lastHour.unpricedCalls > 0,
    },
    quotas: pace.quotas.map((quota) => ({
      agent_source: quota.agentSource,
      limit_name: quota.limitName,
      used_percent: quota.usedPercent,
      window_minutes: quota.windowMinutes ?? null,
      read_at: iso(quota.readAt),
      resets_at: iso(quota.resetsAt),
    })),
  });
}

export function printUsageCsv({ report }: Answer, labels: Labels): Promise<void> {
  const header = [...labels, ...FIGURES].map(({ name }) => name);
  return printCsv(header, recordsOf(report.rows, labels).map(Object.values));
}

export async function printUsageTable(answer: Answer, allLabels: Labels, now: Temporal.ZonedDateTime): Promise<void> {
  const { rows, totals } = answer.report;
  const notes = notesOn(answer, now);
  if (rows.length === 0) return await printLines(["No model calls were found.", ...notes]);
  const [labels, figures] = [allLabels.filter(({ title }) => title), FIGURES.filter(({ title }) => title)];
  await printTable(
    [
      ...labels.map(({ title }) => ({ title: title! })),
      ...figures.map(({ title }) => ({ title: title!, numeric: true })),
    ],
    withNamesakesApart(rows).map((row) => [...cells(row, labels), ...cells(row.usage, figures)]),
    [...labels.map((_, at) => at === 0 ? "Total" : ""), ...cells(totals, figures)],
  );
  if (notes.length > 0) await printLines(["", ...notes]);
}

/** The table has no column for a project's key, so it follows a name that two projects share. */
function withNamesakesApart(rows: readonly UsageRow[]): UsageRow[] {
  const names = [...new Map(rows.map(({ projectKey, project }) => [projectKey, project])).values()];
  const shared = new Set(names.filter((name, at) => names.indexOf(name) < at));
  return rows.map((row) => shared.has(row.project) ? { ...row, project: `${row.project} (${row.projectKey})` } : row);
}

/** Copies of one blank record share a layout, which makes thousands of them quick to fill and to write. */
function recordsOf(rows: readonly UsageRow[], labels: Labels): Fields[] {
  const blank = Object.fromEntries([...labels, ...FIGURES].map(({ name }) => [name, null]));
  return rows.map((row) => filled(filled({ ...blank }, row, labels), row.usage, FIGURES));
}

function filled<Source>(record: Fields, source: Source, columns: readonly Column<Source>[]): Fields {
  for (const { name, value } of columns) record[name] = value(source) ?? null;
  return record;
}

function cells<Source>(source: Source, columns: readonly Column<Source>[]): unknown[] {
  return columns.map(({ value, shown = value }) => shown(source));
}
