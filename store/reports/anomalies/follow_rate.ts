import type { Reader } from "../../engine.ts";
import { sql } from "../../sql.ts";
import { sentFindings, toolCalls } from "../../tables.ts";

export interface FollowRate {
  kind: string;
  emits: number;
  followed: number;
  /** The share followed of the findings that name a file. */
  rate: number;
  /** `no-signal` if none of them names a file, so that nothing shows whether they were followed. */
  status: "ok" | "no-signal";
}

interface NextCall {
  adviceId: string;
  kind: string;
  subject: string;
  relatedFiles: string;
  action?: string;
  paths?: string;
}

/** For each rule, how often the warned thread read a related file within its next `window` tool calls. */
export async function anomalyFollowRate(reader: Reader, since: number, window: number): Promise<FollowRate[]> {
  const from = new Date(since);
  const rows = await reader.query<NextCall>(sql`
    SELECT advice_id, kind, subject, related_files, "action", paths FROM (
      SELECT f.advice_id, f.kind, f.subject, f.related_files, t."action", t.paths,
        row_number() OVER (PARTITION BY f.advice_id, f.kind, f.subject ORDER BY t.ts) AS place
      FROM ${sentFindings} f LEFT JOIN (SELECT * FROM ${toolCalls} WHERE ts >= ${from}) t
        ON t.session_id = f.session_id AND coalesce(t.agent_id, '') = coalesce(f.agent_id, '')
        AND t.ts > f.ts AND t.ts < f.ts + INTERVAL '1 hour'
      WHERE f.ts >= ${from}
    ) next_calls WHERE place <= ${window} ORDER BY kind`);

  return [...Map.groupBy(rows, (row) => row.kind)].map(([kind, ofKind]) => {
    const emits = [...Map.groupBy(ofKind, (row) => row.adviceId + row.subject).values()];
    const measurable = emits.filter(([first]) => first?.relatedFiles !== "[]").length;
    const followed = emits.filter((calls) => calls.some(readsRelatedFile)).length;
    const status = measurable > 0 ? "ok" : "no-signal";
    return { kind, emits: emits.length, followed, rate: followed / (measurable || 1), status };
  });
}

function readsRelatedFile({ action, paths = "[]", relatedFiles }: NextCall): boolean {
  const related: string[] = JSON.parse(relatedFiles);
  return action === "read" && JSON.parse(paths).some((path: string) => related.includes(path.replaceAll("\\", "/")));
}
