/** Names, links and chart series for the rows of a usage report. */
import type { Usage, UsageRow } from "../../../proto/gen/tma1/v1/usage_pb.ts";
import { agentColor, agentName } from "../../kit/agent.tsx";
import type { Series } from "../../kit/chart/plot.ts";
import { NEUTRAL, seriesColor } from "../../kit/colors.ts";
import { hrefWith, sessionHref } from "../../state/route.ts";
import { perBucket, sumOf } from "../../state/use_bucketed.ts";
import { t } from "./strings.ts";

export const DIMENSIONS = ["model", "agent", "project", "branch", "subagent", "session"] as const;
export type Dimension = (typeof DIMENSIONS)[number];

export type Figure = (usage: Usage) => number | undefined;

const MOST_SERIES = 6;

export function nameOf(row: UsageRow, dimension: Dimension): string {
  switch (dimension) {
    case "model":
      return row.model ?? t.unknown;
    case "agent":
      return agentName(row.agentSource ?? "");
    case "project":
      return row.project ?? t.noProject;
    case "branch":
      return [row.project ?? t.noProject, row.gitBranch].filter(Boolean).join(" › ");
    case "subagent":
      return row.agentId === undefined ? t.mainThreads : `${row.agentType ?? t.subagent} · ${row.agentId.slice(0, 8)}`;
    case "session":
      return row.title ?? row.sessionId ?? t.unknown;
  }
}

/** Opens the row's session, or else narrows the page to the row. */
export function linkOf(row: UsageRow, dimension: Dimension): string | undefined {
  if (row.sessionId !== undefined) return sessionHref(row.sessionId);
  const value = keyOf(row, dimension);
  return value && hrefWith({ [dimension]: value });
}

/** The rows of each model, agent or project with their sum, largest first. */
export function ranked(
  rows: readonly UsageRow[],
  dimension: Dimension,
  figure: Figure,
): { rows: [UsageRow, ...UsageRow[]]; value: number | undefined }[] {
  return [...Map.groupBy(rows, (row) => keyOf(row, dimension)).values()]
    .map((rows) => ({ rows: rows as [UsageRow], value: sumOf(rows, (row) => figure(row.usage!)) }))
    .sort((a, b) => (b.value ?? -1) - (a.value ?? -1));
}

/** One series for each of the largest few, and one for all the others. */
export function seriesBy(
  { rows, edges }: { rows: readonly UsageRow[]; edges: readonly number[] },
  dimension: Dimension,
  figure: Figure,
): Series[] {
  const groups = ranked(rows, dimension, figure).filter(({ value }) => value).map(({ rows }) => rows);
  const others = groups.length > MOST_SERIES + 1 ? groups.splice(MOST_SERIES).flat() : [];
  const valuesOf = (rows: UsageRow[]): Series["values"] => perBucket(edges, rows, (row) => figure(row.usage!));
  const series = groups.map((rows, at) => ({
    label: nameOf(rows[0], dimension),
    color: dimension === "agent" ? agentColor(rows[0].agentSource ?? "") : seriesColor(at),
    values: valuesOf(rows),
  }));
  return others.length === 0 ? series : [...series, { label: t.other, color: NEUTRAL, values: valuesOf(others) }];
}

function keyOf(row: UsageRow, dimension: Dimension): string | undefined {
  const keys: Partial<Record<Dimension, string>> = {
    model: row.model,
    agent: row.agentSource,
    project: row.projectKey,
  };
  return keys[dimension];
}
