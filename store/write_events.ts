import type { Event, EventOf, InProject } from "../perception/events.ts";
import { digest } from "../shared/digest.ts";
import { countCalls, type Pricer } from "./calls/count.ts";
import type { Call } from "./calls/merge.ts";
import type { Writer } from "./engine.ts";
import { writeExtracts } from "./extracts.ts";
import { mergeRows } from "./merge_rows.ts";
import { mergeSessions, sessionPart } from "./sessions.ts";
import * as tables from "./tables.ts";
import { mergeToolCalls, toolCallPart } from "./tool_calls.ts";
import { mergeBlocks, placeTraces } from "./trace_sessions.ts";

type ByKind = { [Kind in Event["kind"]]?: EventOf<Kind>[] };

export interface WriteContext {
  host: string;
  price: Pricer;
  /** The traces that gained spans, which may show that a counted call only repeats its children. */
  traceIds: readonly string[];
}

/** Stores each event in the table of its kind. Writing the same events again changes nothing. */
export async function writeEvents(writer: Writer, events: readonly Event[], context: WriteContext): Promise<Call[]> {
  const rehome = await placeTraces(writer, events, context.traceIds);
  // A report is stored as it came, and only the call derived from it moves.
  const placed = events.map((event) => "sessionId" in event && event.kind !== "call" ? rehome(event) : event);
  const byKind = Object.groupBy(placed, ({ kind }) => kind) as ByKind;
  const { host } = context;
  await writeConversations(writer, byKind, host);
  await writeExtracts(writer, byKind, host);
  await writeAdvice(writer, byKind, host);
  await writeSensed(writer, byKind, host);

  const reports = (byKind.call ?? []).map((report) => ({ ...report, host, reportId: idOf(report) }));
  const calls = await countCalls(writer, reports, context.traceIds, (call) => context.price(rehome(call)));

  // What a session did also stretches it, whether or not the adapter said so.
  const deeds = [...calls, ...(byKind.message ?? []).filter(({ inherited }) => !inherited)];
  const parts = [...byKind.session ?? [], ...deeds as EventOf<"message">[]].map((event) => sessionPart(event, host));
  await mergeRows(writer, tables.sessions, parts, mergeSessions);
  return calls;
}

async function writeConversations(writer: Writer, byKind: ByKind, host: string): Promise<void> {
  const { message = [], tool = [], activity = [], quota = [] } = byKind;
  const blocks = message.map((block) => ({ ...block, host, inherited: !!block.inherited }));
  await writer.add(tables.messageBlocks, blocks.filter(({ retold }) => !retold));
  await mergeRows(writer, tables.messageBlocks, blocks.filter(({ retold }) => retold), mergeBlocks);
  await writer.add(tables.quotaReadings, quota.map((reading) => ({ ...reading, host })));

  const toolParts = tool.flatMap((event) => event.toolUseId ? [toolCallPart(event, event.toolUseId, host)] : []);
  await mergeRows(writer, tables.toolCalls, toolParts, mergeToolCalls);

  await writer.add(
    tables.activity,
    activity.map((event) => ({
      ...event,
      ...event.detail,
      host,
      eventId: event.eventId ?? idOf(event),
      toolInput: JSON.stringify(event.detail?.toolInput),
      metadata: JSON.stringify(event.detail?.metadata),
    })),
  );
}

async function writeAdvice(writer: Writer, { advice = [] }: ByKind, host: string): Promise<void> {
  const rows = advice.map((event) => ({ ...event, host, adviceId: idOf(event) }));
  await writer.add(tables.advice, rows);
  await writer.add(
    tables.sentFindings,
    rows.flatMap((row) =>
      row.findings.map((finding) => ({ ...row, ...finding, relatedFiles: JSON.stringify(finding.relatedFiles) }))
    ),
  );
}

async function writeSensed(writer: Writer, byKind: ByKind, host: string): Promise<void> {
  const { build = [], change = [], profile = [] } = byKind;
  const placed = <Sensed extends InProject>(event: Sensed): Omit<Sensed, "project"> & Place => {
    const { name, key, root } = event.project;
    return { ...event, project: name, projectKey: key, root, host };
  };
  await writer.add(
    tables.buildEvents,
    build.map((event) => ({ ...placed(event), eventId: `${event.runId}.${event.position}` })),
  );
  await writer.add(tables.externalChanges, change.map((event) => ({ ...placed(event), eventId: idOf(event) })));
  await writer.add(
    tables.projectState,
    profile.map((event) => ({
      ...placed(event),
      frameworks: JSON.stringify(event.frameworks),
      keyFiles: JSON.stringify(event.keyFiles),
      moduleSummary: JSON.stringify({ top_level_dirs: event.topLevelDirs }),
    })),
  );
}

type Place = Record<"project" | "projectKey" | "root" | "host", string>;

function idOf(event: Event): string {
  return digest(JSON.stringify(event));
}
