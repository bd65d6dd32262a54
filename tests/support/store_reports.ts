/** Finds every report, and what to call it with. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import type { Reader } from "../../store/engine.ts";
import { conversation } from "../../store/reports/sessions/conversation.ts";
import { selectHeads, type SessionHead } from "../../store/reports/sessions/heads.ts";
import { sql } from "../../store/sql.ts";
import { activity, callReports, messageBlocks, otlpPoints, toolCalls } from "../../store/tables.ts";
import { HOST, NOW } from "./store_history.ts";

export type Report = (reader: Reader, ...args: unknown[]) => Promise<unknown>;

const FOLDER = new URL("../../store/reports/", import.meta.url);
const HOUR = 60 * 60_000;
const SINCE = NOW - 48 * HOUR;
const ZONE = "America/New_York";

/**
 * Every function below `store/reports` that is exported and takes a reader first. One that takes it later is a part
 * of another report, and runs with that.
 */
export async function findReports() {
  const paths = readdirSync(FOLDER, { recursive: true, encoding: "utf8" }).filter((path) =>
    /(?<!_test)\.ts$/.test(path)
  );
  const sources = paths.map((path) => readFileSync(new URL(path, FOLDER), "utf8")).join();
  const reports = new Map<string, Report>();
  for (const path of paths.sort()) {
    for (const [name, value] of Object.entries<Report>(await import(new URL(path, FOLDER).href))) {
      const place = typeof value === "function"
        ? parametersOf(value).findIndex((one) => /^(?:reader|store)$/.test(one))
        : -1;
      if (place === 0) reports.set(`${name} in ${path}`, value);
      if (place > 0) assert.ok(sources.split(`${name}(`).length > 2, `${name} is a report, so its reader goes first.`);
    }
  }
  return reports;
}

/** A few lists of arguments, chosen by the names of the report's parameters. */
export async function argumentsFor(report: Report, reader: Reader) {
  const samples = await samplesOf(reader);
  const choices = parametersOf(report).slice(1).map((name) => {
    const values = samples[`${report.name}.${name}`] ?? samples[name];
    assert.ok(values, `Give samples of "${name}" in store_reports.ts, so that ${report.name} runs on every engine.`);
    return values;
  });
  const length = Math.max(1, ...choices.map((values) => values.length));
  return Array.from({ length }, (_, index) => choices.map((values) => values[index % values.length]));
}

/** A report may give a look-up by the ids that it was asked about. */
export async function resultOf(report: Report, reader: Reader, args: unknown[]) {
  const result = await report(reader, ...args);
  return typeof result === "function" ? (args[0] as string[]).map((id) => result(id)) : result;
}

async function samplesOf(reader: Reader): Promise<Record<string, unknown[]>> {
  const heads = await reader.query<SessionHead>(sql`${selectHeads} WHERE s.session_id IN (
    SELECT DISTINCT ON (agent_source) session_id FROM ${messageBlocks}
    GROUP BY agent_source, session_id ORDER BY count(*) DESC, session_id) ORDER BY s.agent_source`);
  const [tool] = await reader.query<{ id: string }>(sql`SELECT min(tool_use_id) AS id FROM ${toolCalls}`);
  const [delegating] = await reader.query<{ id: string }>(
    sql`SELECT min(session_id) AS id FROM ${toolCalls} WHERE agent_id IS NOT NULL`,
  );
  const [compacted] = await reader.query<{ id: string }>(
    sql`SELECT min(session_id) AS id FROM ${activity} WHERE event_type = 'PostCompact'`,
  );
  const spans = await reader.query<{ traceId: string; spanId: string }>(
    sql`SELECT trace_id, span_id FROM ${callReports} WHERE trace_id IS NOT NULL ORDER BY ts, span_id LIMIT 6`,
  );
  const metrics = await reader.query<{ name: string }>(
    sql`SELECT min(metric_name) AS name FROM ${otlpPoints} GROUP BY metric_type, temporality, monotonic ORDER BY 1`,
  );
  const sessionIds = heads.map(({ sessionId }) => sessionId);
  const { project, root, agentSource } = heads[0]!;
  const { messages: blocks } = await conversation(reader, sessionIds[0]!, { offset: 0, limit: 1000 });
  const filters = [
    {},
    { since: SINCE, until: NOW, host: HOST },
    { project, agentSource },
    { model: "gpt-5.4" },
    { sessionId: sessionIds[0] },
    { host: "no such machine" },
  ];
  const edges = Array.from({ length: 9 }, (_, index) => SINCE + 6 * index * HOUR);
  const conversationPages = [
    { offset: 0, limit: 1000 },
    { offset: 2, limit: 5, fromEnd: true, contentChars: 20, messageTypes: ["user", "assistant"], agentId: "" },
  ];
  return {
    filter: filters,
    scope: [...filters, { place: root }, { place: project }],
    now: [NOW],
    since: [SINCE],
    edges: [edges],
    timeZone: [ZONE, "Asia/Kathmandu"],
    host: [HOST],
    limit: [1000, 3],
    "sessionSummary.parts": [{ actionLimit: 50 }, { actionLimit: 0, page: conversationPages[1] }],
    "readBlocks.rows": [sql`${messageBlocks} WHERE session_id = ${sessionIds[0]!}`],
    contentChars: [20],
    keys: [blocks],
    blocks: [blocks],
    window: [5],
    insightId: [undefined, "i"],
    "latestSignals.options": [{}, { category: "command" }, { category: "fetch", label: "example.com" }],
    severity: [undefined, "high"],
    head: heads,
    id: [...sessionIds, sessionIds[0]!.slice(0, 8)],
    sessionId: sessionIds,
    sessionIds: [sessionIds],
    toolUseId: [tool!.id],
    page: conversationPages,
    among: [undefined],
    traceId: spans.map(({ traceId }) => traceId),
    traceIds: [spans.map(({ traceId }) => traceId)],
    metricName: [undefined, metrics[0]!.name],
    "storedSpan.ids": spans,
    "subagents.sessionId": [delegating!.id, ...sessionIds],
    "compactions.sessionId": [compacted!.id],
    "replayEntries.sessionId": [compacted!.id, delegating!.id, ...sessionIds],
    "replayEntries.page": [
      { offset: 0, limit: 500, find: { toolUseId: tool!.id, messageId: "m1", at: SINCE } },
      { offset: 1, limit: 5, kinds: ["tool", "answer"], agentId: "", text: "TEST", whole: true },
      { offset: 0, limit: 50, failures: true },
    ],
    "listTraces.page": [
      { offset: 1, limit: 20 },
      { offset: 0, limit: 20, slowest: true, text: "gen_ai.operation.name=chat" },
      { offset: 0, limit: 20, failed: true },
    ],
    "metricChart.filter": [{}, { since: SINCE, until: NOW, host: HOST }, {}],
    "metricChart.choice": metrics.flatMap((
      { name },
    ) => [{ name }, { name, statistic: "p95", splitBy: "service.name" }]),
    "projectRecaps.sessionIds": [undefined, sessionIds],
    "anomalyBudget.options": [{ days: 7, budget: 1, now: new Date(NOW).toTemporalInstant().toZonedDateTimeISO(ZONE) }],
    "listSessions.page": [
      ...["recent", "started", "cost", "duration", "tool_calls"].map((order) => ({ order, offset: 1, limit: 20 })),
      { order: "recent", offset: 0, limit: 20, skipEmpty: true, limitPerAgent: 1, exceptSessionId: sessionIds[0] },
    ],
    "usageRows.options": [{ groupBy: ["project"], limit: 5 }],
    "usage.options": [
      ...[["day", "model"], ["hour"], ["week", "agent"], ["month", "project"], ["session"], ["branch", "subagent"], []]
        .map((groupBy) => ({ groupBy, timeZone: ZONE })),
      { groupBy: ["model"], edges, limit: 5 },
    ],
  };
}

/** Their names. One that is taken apart where it is declared goes by the name `options`. */
function parametersOf(report: Report): string[] {
  const list = /\(((?:[^()]|\([^()]*\))*)\)/.exec(String(report))?.[1] ?? "";
  return list.replace(/\{[^}]*\}/g, "options").split(",").map((parameter) => parameter.split("=")[0]!.trim())
    .filter(Boolean);
}
