import { raw, type Sql, sql } from "../sql.ts";
import { otlpLogs } from "../tables.ts";
import type { JsonDialect } from "./session.ts";

export function logs({ asJson }: JsonDialect): Sql {
  return sql`
    SELECT ts AS "timestamp", trace_id, span_id, severity_text, CAST(severity_number AS INTEGER) AS severity_number,
      body, ${asJson(raw("attributes"))} AS log_attributes, CAST(trace_flags AS UINT32) AS trace_flags,
      scope_name, scope_version, ${asJson(raw("scope_attributes"))} AS scope_attributes, scope_schema_url,
      ${asJson(raw("resource_attributes"))} AS resource_attributes, resource_schema_url, service_name, event_name
    FROM ${otlpLogs}`;
}
