import type { VNode } from "preact";
import { SecurityService, type SecuritySignal } from "../../../proto/gen/tma1/v1/security_pb.ts";
import { Agent } from "../../kit/agent.tsx";
import { TimeChart } from "../../kit/chart/chart.tsx";
import { FilterSelect, Tabs } from "../../kit/controls.tsx";
import { Feed } from "../../kit/feed.tsx";
import { compact, count } from "../../kit/format.ts";
import { labelOf } from "../../kit/label_of.ts";
import { Badge, Time } from "../../kit/marks.tsx";
import { DataPanel, Grid } from "../../kit/panel.tsx";
import { Ranking } from "../../kit/ranking.tsx";
import { Severity } from "../../kit/severity.tsx";
import { severities } from "../../kit/severity_strings.ts";
import { Stat, Stats } from "../../kit/stat.tsx";
import { api } from "../../state/api.ts";
import { filter } from "../../state/filter.ts";
import { hrefWith, paramOf, route, sessionHref } from "../../state/route.ts";
import { perBucket, useBucketed } from "../../state/use_bucketed.ts";
import { useData } from "../../state/use_data.ts";
import { categories, caveats, labels, rankings, t } from "./strings.ts";

const CATEGORIES = ["command", "fetch", "injection", "secret"] as const;
const LEVELS = ["high", "medium", "low"] as const;
const RANKED = 6;

type Category = (typeof CATEGORIES)[number];

export default function Security(): VNode {
  const category = paramOf("tab", CATEGORIES);
  const counts = useBucketed(api(SecurityService).countSignals, {});
  const { edges = [], buckets = [], labels: ranked = [] } = counts.value ?? {};
  const trendOf = (one: Category): (number | undefined)[] =>
    perBucket(edges, buckets.filter(({ category }) => category === one), ({ count }) => count);
  const totalOf = (one: Category): number => trendOf(one).reduce((sum: number, count = 0) => sum + count, 0);
  const own = ranked.filter((one) => one.category === category);
  const panel = { data: counts, isEmpty: () => own.length === 0, empty: t.none, height: 190 };
  return (
    <>
      <Stats>
        {CATEGORIES.map((one) => (
          <Stat key={one} label={categories[one]} value={counts.value && totalOf(one)} format={count} />
        ))}
      </Stats>
      <Tabs label={t.category} param="tab" value={category} options={CATEGORIES.map((one) => [one, categories[one]])} />
      <Grid>
        <DataPanel title={t.overTime} note={caveats[category]} span={8} {...panel}>
          {() => (
            <TimeChart
              kind="bars"
              label={categories[category]}
              edges={edges}
              series={[{ label: categories[category], values: trendOf(category) }]}
              format={count}
              formatY={compact}
              height={190}
            />
          )}
        </DataPanel>
        <DataPanel title={rankings[category]} span={4} {...panel}>
          {() => (
            <Ranking
              format={count}
              items={own.slice(0, RANKED).map(({ label, count }) => ({
                label: labelOf(labels, label),
                value: count,
                href: hrefWith({ [category]: label }),
              }))}
            />
          )}
        </DataPanel>
        <Latest key={category} category={category} found={own.map(({ label }) => label)} />
      </Grid>
    </>
  );
}

/** Each category has a parameter of its own name, so that a label narrows only the tab that it belongs to. */
function Latest({ category, found }: { category: Category; found: string[] }): VNode {
  const label = route.value.params[category] ?? "";
  const graded = category === "command" || category === "injection";
  const severity = graded ? paramOf("severity", ["", ...LEVELS]) : "";
  const data = useData(api(SecurityService).listSignals, { filter: filter.value, category, label, severity });
  const levels = [["", t.all] as const, ...LEVELS.map((level) => [level, severities[level]] as const)];
  const actions = (
    <div class="row">
      <FilterSelect param={category} label={rankings[category]} all={t.everything} texts={labels} names={found} />
      {graded && <Tabs small label={t.severity} param="severity" value={severity} options={levels} />}
    </div>
  );
  return (
    <DataPanel
      title={t.latest}
      note={data.value?.truncated && t.newest({ count: data.value.signals.length })}
      actions={actions}
      data={data}
      height={240}
      isEmpty={({ signals }) => signals.length === 0}
      empty={t.none}
    >
      {({ signals }) => <Feed items={signals} limit={20}>{(signal) => <Signal signal={signal} />}</Feed>}
    </DataPanel>
  );
}

function Signal({ signal }: { signal: SecuritySignal }): VNode {
  const { ts, sessionId, agentSource, project, category, label, severity, excerpt, toolName, outcome } = signal;
  return (
    <>
      <a class="headline" href={sessionHref(sessionId, ts, signal)}>
        {(severity !== "low" || category !== "fetch") && category !== "secret" && <Severity level={severity} />}
        <strong class="cut">{labelOf(labels, label)}</strong>
        {(outcome === "denied" || outcome === "failed") && <Badge>{t[outcome]}</Badge>}
        <span class="note">
          <Time at={ts} />
        </span>
      </a>
      <code>{excerpt.split(/(\[REDACTED:\w+\])/).map((part, at) => at % 2 ? <mark key={at}>{part}</mark> : part)}</code>
      <p class="byline">
        <Agent source={agentSource} />
        {project && <span>{project}</span>}
        {toolName && <span>{toolName}</span>}
      </p>
    </>
  );
}
