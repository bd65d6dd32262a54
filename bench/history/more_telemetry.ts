import { loadSettings } from "../../shared/settings.ts";
import { raw, type Sql, sql } from "../../store/sql.ts";
import { Store } from "../../store/store.ts";
import { otlpPoints, otlpSpans } from "../../store/tables.ts";
import type { Tma1 } from "../../tests/support/server.ts";

const DAYS = 30;

/** Adds to a stopped server's store `count` spans in traces of ten, and as many points of two running totals. */
export async function addTelemetry(tma1: Tma1, count: number): Promise<void> {
  const store = await Store.open(loadSettings(tma1.env));
  const [start, step] = [Date.now() - DAYS * 86_400_000, Math.floor(DAYS * 86_400_000 / count)];
  const time = (index: string): Sql => raw(`make_timestamp((${start} + (${index}) * ${step}) * 1000)`);
  const numbers = raw(`range(${count}) numbers(i)`);
  const emitted =
    sql`${store.host} AS host, 'shop' AS service_name, '{}' AS resource_attributes, '' AS resource_schema_url,
    'bench' AS scope_name, '' AS scope_version, '{}' AS scope_attributes, '' AS scope_schema_url`;
  try {
    await store.query(sql`
      INSERT INTO ${otlpSpans} BY NAME SELECT ${emitted}, ${time("i")} AS ts, ${time("i + 1")} AS ended_at,
        ${step * 1e6} AS duration_nano, md5((i // 10)::VARCHAR) AS trace_id, printf('%016x', i + 1) AS span_id,
        CASE WHEN i % 10 > 0 THEN printf('%016x', i - i % 10 + 1) END AS parent_span_id, '' AS trace_state,
        'step ' || i % 10 AS span_name, 'SPAN_KIND_INTERNAL' AS span_kind, '' AS status_message,
        CASE WHEN i % 97 = 0 THEN 'STATUS_CODE_ERROR' ELSE 'STATUS_CODE_UNSET' END AS status_code,
        '{"order":"' || md5(i::VARCHAR) || '"}' AS attributes, '[]' AS span_events, '[]' AS span_links
      FROM ${numbers}`);
    await store.query(sql`
      INSERT INTO ${otlpPoints} BY NAME SELECT ${emitted}, ${time("i")} AS ts, ${time("-1")} AS started_at,
        md5(i::VARCHAR) AS record_id, ['shop.orders', 'shop.visits'][i % 2 + 1] AS metric_name, '' AS description,
        '1' AS unit, 'sum' AS metric_type, 'cumulative' AS temporality, TRUE AS monotonic, i AS "value",
        '{"region":"r' || i % 7 || '"}' AS attributes
      FROM ${numbers}`);
  } finally {
    await store.close();
  }
}
