import { UserError } from "../../shared/errors.ts";
import { MIN_ID_PREFIX } from "../../shared/session_id.ts";
import { isIn } from "../dialect.ts";
import type { Writer } from "../engine.ts";
import { inProject } from "../reports/filter.ts";
import { allOf, anyOf, join, raw, type Sql, sql } from "../sql.ts";
import { journal, otlpLogs, otlpPoints, otlpSpans, sessions } from "../tables.ts";
import { type Amount, measure } from "./amount.ts";
import { distinct } from "./distinct.ts";
import { eraseBefore } from "./erase_before.ts";
import { eraseSessions, tablesWith } from "./erase_sessions.ts";
import type { Tombstones } from "./tombstones.ts";

/** A session's id or the start of it; a project's name or key; or a time. */
export type Selection = { session: string } | { project: string } | { before: number };

const MAX_NAMED = 5;

/**
 * Erases the selection from every table, and keeps it from being stored again. With `dryRun` it only measures.
 *
 * @throws {UserError} unless the selection names exactly one session or project.
 */
export async function forget(
  writer: Writer,
  tombstones: Tombstones,
  selection: Selection,
  dryRun: boolean,
): Promise<Amount> {
  if ("before" in selection) {
    // A time to come would also discard what has yet to happen.
    const before = Math.min(selection.before, Date.now());
    const { onlyHost } = tombstones;
    const earlier = (time: string): Sql =>
      allOf(sql`${raw(time)} < ${new Date(before)}`, onlyHost && sql`host = ${onlyHost}`);
    const amount = await measure(writer, earlier("ended_at"), earlier("ts"));
    if (dryRun) return amount;
    await tombstones.set(writer, "time", [""], before);
    await eraseBefore(writer, before, onlyHost);
    return amount;
  }

  const key = "project" in selection ? await findProject(writer, selection.project) : undefined;
  const ids = "session" in selection
    ? [await findSession(writer, selection.session)]
    : await distinct(writer, raw("session_id"), sessions, sql`project_key = ${key!}`);
  const own = isIn(raw("session_id"), ids);
  const amount = await measure(writer, own);
  if (dryRun) return amount;
  await eraseSessions(writer, tombstones, ids);
  if (key !== undefined) {
    const roots = await distinct(writer, raw("root"), places(), sql`project_key = ${key}`);
    await tombstones.set(writer, "project", [key]);
    // The journal may know a checkout by a former key.
    const fields = [["key", key], ...roots.map((root) => ["root", root])];
    const named = fields.map(([field, value]) =>
      sql`strpos("event", CAST(${`"${field}":${JSON.stringify(value)}`} AS TEXT)) > 0`
    );
    await writer.remove(journal, allOf(anyOf(named), sql`session_id IS NULL`));
    for (const table of tablesWith("projectKey")) await writer.remove(table, sql`project_key = ${key}`);
  }
  return amount;
}

async function findSession(writer: Writer, text: string): Promise<string> {
  const all = await distinct(writer, raw("session_id"), sessions, raw("TRUE"));
  if (all.includes(text)) return text;
  const begun = text.length < MIN_ID_PREFIX ? [] : all.filter((id) => `:${id}`.includes(`:${text}`));
  if (begun.length > 0) return theOne(begun, "session", text);
  // Telemetry with no model call in it makes no session.
  for (const table of [otlpLogs, otlpSpans, otlpPoints]) {
    if ((await distinct(writer, raw("conversation_id"), table, sql`conversation_id = ${text}`)).length > 0) return text;
  }
  return theOne([], "session", text);
}

async function findProject(writer: Writer, text: string): Promise<string> {
  const named = sql`(${inProject(text)} OR root = ${text})`;
  const keys = await distinct(writer, raw("project_key"), places(), named);
  return keys.includes(text) ? text : theOne(keys, "project", text);
}

function places(): Sql {
  const each = tablesWith("projectKey").map((table) => sql`SELECT DISTINCT project, project_key, root FROM ${table}`);
  return sql`(${join(each, " UNION ALL ")}) places`;
}

function theOne(found: string[], what: string, text: string): string {
  if (found.length === 1) return found[0]!;
  throw new UserError(
    found.length === 0
      ? `No recorded ${what} matches "${text}".`
      : `"${text}" matches ${found.length} ${what}s. Name one in full: ${found.sort().slice(0, MAX_NAMED).join(", ")}`,
  );
}
