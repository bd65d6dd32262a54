import { identifier, join, raw, type Sql, sql } from "../sql.ts";
import { otlpSpans } from "../tables.ts";
import { attributeTypes } from "./attribute_types.ts";
import type { AttributeType, CheckedStatement, JsonDialect, QuerySession } from "./session.ts";

const ATTRIBUTE_COLUMNS = {
  "span_attributes.": raw("attributes"),
  "scope_attributes.": raw("scope_attributes"),
  "resource_attributes.": raw("resource_attributes"),
};

/** What every span has. */
export function spanColumns({ asJson }: JsonDialect): Sql {
  return sql`
    ts AS "timestamp", ended_at AS timestamp_end, duration_nano, parent_span_id, trace_id, span_id, span_kind,
    span_name, status_code AS span_status_code, status_message AS span_status_message, trace_state, scope_name,
    scope_version, service_name, ${asJson(raw("span_events"))} AS span_events,
    ${asJson(raw("span_links"))} AS span_links, ${asJson(raw("attributes"))} AS span_attributes`;
}

/** An attribute that no span has had is NULL, so that a query works before its data has come. */
export async function traces(session: QuerySession, statement: CheckedStatement): Promise<Sql> {
  const { attribute } = session.json;
  const columns = [spanColumns(session.json)];

  for (const [prefix, object] of Object.entries(ATTRIBUTE_COLUMNS)) {
    const named = [...statement.columns].filter((name) => name.startsWith(prefix)).map((name) =>
      name.slice(prefix.length)
    );
    const all = statement.readsAllColumns
      ? await attributeTypes(session, otlpSpans, object)
      : new Map<string, AttributeType>();
    if (prefix === "resource_attributes.") all.delete("service.name");
    const others = await attributeTypes(session, otlpSpans, object, named.filter((key) => !all.has(key)));
    // Named keys come first, because an engine may not tell apart two names that differ in case alone.
    for (const key of new Set([...named, ...all.keys()])) {
      const type = all.get(key) ?? others.get(key);
      columns.push(sql`${type ? attribute(object, key, type) : raw("NULL")} AS ${identifier(prefix + key)}`);
    }
  }
  return sql`SELECT ${join(columns)} FROM ${otlpSpans}`;
}
