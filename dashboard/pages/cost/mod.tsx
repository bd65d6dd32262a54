import type { VNode } from "preact";
import type { Usage, UsageReport } from "../../../proto/gen/tma1/v1/usage_pb.ts";
import { TimeChart } from "../../kit/chart/chart.tsx";
import { Tabs } from "../../kit/controls.tsx";
import { compact, compactCost, cost, percent } from "../../kit/format.ts";
import { Notice } from "../../kit/marks.tsx";
import { DataPanel, Grid } from "../../kit/panel.tsx";
import { Empty, Loaded, NothingMatches } from "../../kit/states.tsx";
import { Stat, Stats } from "../../kit/stat.tsx";
import { filter } from "../../state/filter.ts";
import { paramOf } from "../../state/route.ts";
import { perBucket } from "../../state/use_bucketed.ts";
import { useData } from "../../state/use_data.ts";
import { ImportBanner } from "../setup/import_progress.tsx";
import { Breakdown } from "./breakdown.tsx";
import { DearestCalls } from "./dearest_calls.tsx";
import { PacePanel } from "./pace.tsx";
import { Quotas } from "./quotas.tsx";
import { t } from "./strings.ts";
import { TOKEN_KINDS } from "./token_columns.ts";
import { seriesBy } from "./usage_rows.ts";
import { hasNoCalls, isBlank, usageApi, useUsageBefore, useUsageOverTime } from "./use_usage.ts";

const SPLITS = ["model", "agent", "project"] as const;

export default function Cost(): VNode {
  const split = paramOf("split", SPLITS);
  const usage = useUsageOverTime(split);
  const before = useUsageBefore();
  const splits = (
    <Tabs small label={t.splitBy} param="split" value={split} options={SPLITS.map((one) => [one, t[one]])} />
  );
  const pace = useData(usageApi.getPace, { filter: filter.value });
  if (isBlank(usage)) {
    return (
      <Empty>
        <NothingMatches />
      </Empty>
    );
  }
  return (
    <>
      {usage.value?.importing && <ImportBanner />}
      <Loaded data={usage} height={100}>
        {(report) => <Totals report={report} before={before} />}
      </Loaded>
      <Grid>
        <DataPanel title={t.overTime} span={8} actions={splits} data={usage} height={228} isEmpty={hasNoCalls}>
          {(report) => (
            <TimeChart
              kind="bars"
              label={t.overTime}
              edges={report.edges}
              series={seriesBy(report, report.groupBy[0], ({ costUsd }) => costUsd)}
              format={cost}
              formatY={compactCost}
            />
          )}
        </DataPanel>
        <PacePanel pace={pace} />
        <Breakdown />
        <DataPanel title={t.tokensByKind} span={8} data={usage} height={228} isEmpty={hasNoCalls}>
          {({ edges, rows }) => (
            <TimeChart
              kind="bars"
              label={t.tokensByKind}
              edges={edges}
              series={TOKEN_KINDS.map(([kind, field]) => ({
                label: t[kind],
                values: perBucket(edges, rows, (row) => row.usage![field]),
              }))}
              format={compact}
            />
          )}
        </DataPanel>
        <Quotas pace={pace} />
        <DearestCalls totals={usage.value?.totals} />
      </Grid>
    </>
  );
}

function Totals({ report: { totals, unpricedModels }, before }: { report: UsageReport; before?: Usage }): VNode {
  const { costUsd, sessions, cacheHitRate, cacheSavedUsd, unpricedCalls } = totals!;
  return (
    <>
      <Stats>
        <Stat
          label={t.cost}
          value={costUsd}
          format={cost}
          before={before?.costUsd}
          atLeast={!!costUsd && unpricedCalls > 0}
        />
        <Stat
          label={t.perSession}
          value={costUsd && costUsd / sessions}
          format={cost}
          note={t.sessionCount({ count: sessions })}
        />
        <Stat label={t.cacheHits} value={cacheHitRate} format={percent} before={before?.cacheHitRate} better="higher" />
        <Stat label={t.cacheSaved} value={cacheSavedUsd} format={cost} note={t.againstNoCache} />
      </Stats>
      {unpricedCalls > 0 && (
        <Notice>
          {t.unpriced({ count: unpricedCalls })}{" "}
          {unpricedModels.length > 0 && t.unpricedModels({ models: unpricedModels.join(", ") })}
        </Notice>
      )}
    </>
  );
}
