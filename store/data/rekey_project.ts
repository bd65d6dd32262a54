import type { Project } from "../../perception/events.ts";
import type { Reader, Writer } from "../engine.ts";
import { join, raw, sql } from "../sql.ts";
import { tablesWith } from "./erase_sessions.ts";
import { exactRows, PAGE_ROWS } from "./read_rows.ts";

/** Each checkout that this machine has recorded, under each key that it has had. */
export function recordedProjects(reader: Reader, host: string): Promise<Project[]> {
  const places = tablesWith("projectKey").map((table) =>
    sql`SELECT DISTINCT project_key AS "key", project AS "name", root FROM ${table}
      WHERE host = ${host} AND project_key IS NOT NULL`
  );
  return reader.query(sql`SELECT DISTINCT "key", "name", root FROM (${join(places, " UNION ALL ")}) places`);
}

/** Moves this machine's rows of a project, with its worktrees, to another key. */
export async function rekeyProject(writer: Writer, host: string, former: Project, projectKey: string): Promise<void> {
  // Two repositories that began as one template share a first commit, and only their names tell them apart.
  const own = sql`host = ${host} AND project_key = ${former.key} AND project = ${former.name}`;
  for (const table of tablesWith("projectKey")) {
    const page = sql`SELECT * FROM ${table} WHERE ${own} LIMIT ${raw(String(PAGE_ROWS))}`;
    for (let rows; (rows = await exactRows(writer, table, page)).length > 0;) {
      await writer.replace(table, rows, rows.map((row) => Object.assign({}, row, { projectKey })));
    }
  }
}
