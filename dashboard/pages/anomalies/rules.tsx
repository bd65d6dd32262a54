import type { VNode } from "preact";
import {
  AnomalyService,
  type GetAnomalyBudgetResponse,
  type GetFollowRateResponse,
} from "../../../proto/gen/tma1/v1/anomalies_pb.ts";
import { count, percent, UNKNOWN, weekday } from "../../kit/format.ts";
import { labelOf } from "../../kit/label_of.ts";
import { Badge, Share } from "../../kit/marks.tsx";
import { DataPanel } from "../../kit/panel.tsx";
import { type Column, numberColumn, Table } from "../../kit/table.tsx";
import { api } from "../../state/api.ts";
import { now } from "../../state/clock.ts";
import { addDays, startOfDay, timeZone } from "../../state/period.ts";
import { href } from "../../state/route.ts";
import { useData } from "../../state/use_data.ts";
import { rules } from "./rule_strings.ts";
import { t } from "./strings.ts";

/** A rule that is followed less often than this is being ignored. */
const HEEDED = 0.3;

interface Quality {
  budget: GetAnomalyBudgetResponse;
  follow: GetFollowRateResponse;
}

async function loadQuality(request: { timeZone: string }, options: { signal: AbortSignal }): Promise<Quality> {
  const { getAnomalyBudget, getFollowRate } = api(AnomalyService);
  const [budget, follow] = await Promise.all([getAnomalyBudget(request, options), getFollowRate({}, options)]);
  return { budget, follow };
}

/** Whether each rule is rare, and whether it is heeded. */
export function Rules(): VNode {
  const data = useData(loadQuality, { timeZone: timeZone() });
  return (
    <DataPanel
      title={t.rules}
      note={data.value && t.rulesNote({ count: data.value.budget.budget })}
      actions={<a class="button" href={href(["settings"])}>{t.turnOff}</a>}
      data={data}
      isEmpty={({ budget }) => budget.rows.length === 0}
      empty={t.quiet}
    >
      {(quality) => (
        <>
          <RuleTable {...quality} />
          <p class="note" style={{ marginTop: 8 }}>{t.followedMeans({ count: quality.follow.window })}</p>
        </>
      )}
    </DataPanel>
  );
}

function RuleTable({ budget: { days, rows, totalsByKind }, follow: { byKind } }: Quality): VNode {
  const rateOf = (kind: string): number | undefined => byKind[kind]?.status === "ok" ? byKind[kind].rate : undefined;
  const dayColumns = Array.from({ length: days }, (_, at): Column<string> => {
    const start = startOfDay(addDays(now.value, at + 1 - days));
    return {
      label: weekday(start),
      numeric: true,
      minor: true,
      cell(kind): VNode {
        const row = rows.find((row) => row.kind === kind && +new Date(`${row.date}T00:00`) === start);
        if (row?.overBudget) {
          return (
            <span title={t.overBudget}>
              <Badge tone="warn">↑ {count(row.count)}</Badge>
            </span>
          );
        }
        return <span class={row ? undefined : "neutral"}>{row ? count(row.count) : "·"}</span>;
      },
    };
  });
  const columns: Column<string>[] = [
    { label: t.rule, cell: (kind) => labelOf(rules, kind), grow: true },
    ...dayColumns,
    numberColumn(t.total, (kind) => totalsByKind[kind], count),
    numberColumn(t.followed, rateOf, percent, {
      cell(kind): VNode | string {
        const rate = rateOf(kind);
        if (rate === undefined) return UNKNOWN;
        return <Share share={rate} tone={rate < HEEDED ? "warn" : "accent"} />;
      },
    }),
  ];
  const kinds = Object.keys(totalsByKind).sort((a, b) => totalsByKind[b]! - totalsByKind[a]!);
  return <Table label={t.rules} rows={kinds} columns={columns} />;
}
