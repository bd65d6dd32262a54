import type { VNode } from "preact";
import type { Reviewer, ScoredPrompt } from "../../../proto/gen/tma1/v1/prompts_pb.ts";
import { TimeChart } from "../../kit/chart/chart.tsx";
import { cost, count, percent } from "../../kit/format.ts";
import { labelOf } from "../../kit/label_of.ts";
import { Grid, Panel } from "../../kit/panel.tsx";
import { Ranking } from "../../kit/ranking.tsx";
import { Empty } from "../../kit/states.tsx";
import { numberColumn, Table } from "../../kit/table.tsx";
import { filter } from "../../state/filter.ts";
import { bucketEdges } from "../../state/period.ts";
import { href, type Params } from "../../state/route.ts";
import { Insights } from "./insights.tsx";
import { ScoreBars } from "./score_bars.tsx";
import { correctedShare, DIMENSIONS, grouped, mean, meanScore, tierOf, TIERS } from "./scores.ts";
import { intents, meanings, suggestions, t, tiers } from "./strings.ts";

interface OverviewProps {
  prompts: ScoredPrompt[];
  truncated: boolean;
  reviewer?: Reviewer;
}

const listOf = (params: Params): string => href(["prompts"], { tab: "prompts", ...params });

export function Overview({ prompts, truncated, reviewer }: OverviewProps): VNode {
  const { since, until } = filter.value;
  const edges = bucketEdges({ since: truncated ? Math.min(prompts.at(-1)!.ts, until - 1) : since, until });
  const trend = edges.slice(1).map((end, at) => meanScore(prompts.filter(({ ts }) => ts >= edges[at]! && ts < end)));
  const advice = grouped(prompts, ({ suggestions }) => suggestions);
  return (
    <Grid>
      <Panel title={t.trend} note={t.average} span={8}>
        <TimeChart
          kind="lines"
          label={t.trend}
          edges={edges}
          series={[{ label: t.average, values: trend }]}
          format={count}
          height={160}
        />
      </Panel>
      <Panel title={t.distribution} span={4}>
        <Ranking
          format={count}
          items={TIERS.map(({ name }) => ({
            label: tiers[name],
            value: prompts.filter((prompt) => tierOf(prompt).name === name).length,
            href: listOf({ tier: name }),
          }))}
        />
      </Panel>
      <Panel title={t.dimensions} span={6}>
        <ScoreBars
          outOf={100}
          scores={DIMENSIONS.map((name) => ({
            name,
            note: meanings[name],
            value: mean(prompts, ({ dimensions }) => dimensions[name]),
          }))}
        />
      </Panel>
      <Panel title={t.suggestions} note={t.suggestionsNote} span={6}>
        {advice.length === 0 ? <Empty>{t.noSuggestions}</Empty> : (
          <Ranking
            format={count}
            items={advice.map(([name, { length }]) => ({
              label: labelOf(suggestions, name),
              value: length,
              href: listOf({ suggestion: name }),
            }))}
          />
        )}
      </Panel>
      <Panel title={t.patterns}>
        <Table<[string, ScoredPrompt[]]>
          label={t.patterns}
          rows={grouped(prompts, ({ intent }) => [intent]).sort(([a], [b]) => +(a === "other") - +(b === "other"))}
          href={([intent]) => listOf({ intent })}
          columns={[
            { label: t.intent, cell: ([intent]) => labelOf(intents, intent), grow: true },
            numberColumn(t.prompts, ([, own]) => own.length, count),
            numberColumn(t.average, ([, own]) => meanScore(own), count),
            numberColumn(t.correctedShare, ([, own]) => correctedShare(own), percent, { minor: true }),
            numberColumn(t.toolCalls, ([, own]) => mean(own, ({ toolCalls }) => toolCalls), count, { minor: true }),
            numberColumn(t.costEach, ([, own]) => mean(own, ({ costUsd }) => costUsd), cost, { minor: true }),
          ]}
        />
      </Panel>
      <Insights prompts={prompts} reviewer={reviewer} />
    </Grid>
  );
}
