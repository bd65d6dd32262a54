import { anomalyEmits } from "../published/anomaly_emits.ts";
import { logs } from "../published/logs.ts";
import { ROLLUPS } from "../published/rollups.ts";
import { spanColumns } from "../published/traces.ts";
import { type Sql, sql } from "../sql.ts";
import { otlpSpans } from "../tables.ts";
import { greptimeJson } from "./user_query_json.ts";

/** What a statement through tma1 gets on demand, for MySQL clients and GreptimeDB's dashboard. */
export function viewsForOtherClients(): Record<string, Sql> {
  const json = { ...greptimeJson, asJson: (text: Sql) => sql`parse_json(${text})` };
  return {
    ...ROLLUPS,
    tma1_anomaly_emits: anomalyEmits,
    opentelemetry_logs: logs(json),
    opentelemetry_traces: sql`SELECT ${spanColumns(json)} FROM ${otlpSpans}`,
  };
}
