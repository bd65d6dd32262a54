import assert from "node:assert/strict";
import { eraseSessions } from "../../store/data/erase_sessions.ts";
import { sql } from "../../store/sql.ts";
import type { RowOf } from "../../store/table.ts";
import { otlpSpans, sessions } from "../../store/tables.ts";
import { openStore } from "../support/store_suite.ts";

function span(traceId: string, spanId: string, conversationId?: string) {
  const blanks = otlpSpans.columns.filter(({ nullable }) => !nullable)
    .map(({ field, type }) => [field, type === "nanos" ? 1n : type === "integer" ? 0 : ""]);
  return { ...Object.fromEntries(blanks), traceId, spanId, conversationId } as RowOf<typeof otlpSpans>;
}

Deno.test("forgetting a session leaves another session its part of a shared trace", async () => {
  await using opened = await openStore();
  await opened.store.change(async (writer, tombstones) => {
    const session = { ts: 1, endedAt: 1, agentSource: "genai", host: "laptop" };
    await writer.append(sessions, ["gone", "stays"].map((sessionId) => ({ ...session, sessionId })));
    await writer.append(otlpSpans, [
      span("shared", "its own", "gone"),
      span("shared", "of no one"),
      span("shared", "of no known session", "unknown"),
      span("shared", "of the other", "stays"),
      span("apart", "of another trace"),
    ]);
    await eraseSessions(writer, tombstones, ["gone"]);
  });
  assert.deepEqual(await opened.store.query(sql`SELECT span_id FROM ${otlpSpans} ORDER BY span_id`), [
    { spanId: "of another trace" },
    { spanId: "of the other" },
  ]);
});
