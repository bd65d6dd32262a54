import { fromJson, toJson } from "@bufbuild/protobuf";
import type { VNode } from "preact";
import {
  type Insight,
  type PromptPattern,
  PromptPatternSchema,
  PromptService,
  PromptSummarySchema,
  type Reviewer,
  type ScoredPrompt,
} from "../../../proto/gen/tma1/v1/prompts_pb.ts";
import { clipText } from "../../../shared/clip.ts";
import { Select } from "../../kit/controls.tsx";
import { dayAndClock } from "../../kit/format.ts";
import { Badge, Notice } from "../../kit/marks.tsx";
import { DataPanel } from "../../kit/panel.tsx";
import { api } from "../../state/api.ts";
import { customPeriod, range } from "../../state/filter.ts";
import { language } from "../../state/preferences.ts";
import { route, setParams } from "../../state/route.ts";
import { useAction } from "../../state/use_action.ts";
import { useData } from "../../state/use_data.ts";
import { AskButton } from "./ask_button.tsx";
import { meanScore } from "./scores.ts";
import { t } from "./strings.ts";

const SAMPLE = { size: 30, chars: 600 };

export function Insights({ prompts, reviewer }: { prompts: ScoredPrompt[]; reviewer?: Reviewer }): VNode {
  const data = useData(api(PromptService).listInsights, {});
  const action = useAction(async () => {
    await analyse(prompts);
    if (route.value.params.insight) setParams({ insight: undefined });
    data.reload();
  });
  const insights = data.value?.insights ?? [];
  const shown = insights.find(({ insightId }) => insightId === route.value.params.insight) ?? insights[0];
  const history = insights.length > 1 && (
    <Select
      label={t.history}
      value={shown!.insightId}
      options={insights.map(({ insightId, ts }) => [insightId, dayAndClock(ts)])}
      onChange={(insight) => setParams({ insight })}
    />
  );
  return (
    <DataPanel
      title={t.insights}
      note={shown && t.basis({ model: shown.model, size: shown.sampleSize, total: shown.totalPrompts })}
      actions={history}
      data={data}
      height={60}
    >
      {() => (
        <div class="stack">
          {shown ? <Findings insight={shown} /> : <p class="neutral">{t.noInsights}</p>}
          <AskButton
            label={t.analyse}
            count={Math.min(SAMPLE.size, prompts.length)}
            reviewer={reviewer}
            action={action}
          />
        </div>
      )}
    </DataPanel>
  );
}

/** The sample is spread evenly from the lowest score to the highest. */
async function analyse(all: ScoredPrompt[]): Promise<void> {
  const { summarizePrompts, saveInsight } = api(PromptService);
  const ranked = all.toSorted((a, b) => a.score - b.score);
  const sampleSize = Math.min(SAMPLE.size, all.length);
  const prompts = Array.from({ length: sampleSize }, (_, at) => ranked[Math.floor(at * all.length / sampleSize)]!)
    .map(({ content, score, tokens }) => ({ content: clipText(content, SAMPLE.chars), score, costTokens: tokens }));
  const basis = { totalPrompts: all.length, avgScore: meanScore(all) };
  const timeRange = customPeriod.value ? "custom" : range.value;
  const answer = await summarizePrompts({ prompts, ...basis, lang: language.value });
  const { summary, topTip, model } = answer;
  const patterns = JSON.stringify(answer.patterns.map((pattern) => toJson(PromptPatternSchema, pattern)));
  await saveInsight({
    summary,
    topTip,
    model,
    patterns,
    ...basis,
    sampleSize,
    samplePrompts: JSON.stringify(prompts),
    timeRange,
  });
}

function Findings({ insight }: { insight: Insight }): VNode {
  return (
    <div class="stack llm-findings">
      <p>{insight.summary}</p>
      {insight.topTip && <Notice tone="accent">{insight.topTip}</Notice>}
      {patternsOf(insight).map(({ issue, frequency, suggestion, explanation, examples }, at) => (
        <div key={at}>
          <h3>{issue} {frequency && <Badge>{frequency}</Badge>}</h3>
          <p>
            {suggestion} <span class="neutral">{explanation}</span>
          </p>
          {examples.map((example) => <q key={example} class="note">{example}</q>)}
        </div>
      ))}
    </div>
  );
}

/** A script may have saved anything there. */
function patternsOf({ patterns }: Insight): PromptPattern[] {
  try {
    return fromJson(PromptSummarySchema, { patterns: JSON.parse(patterns) }, { ignoreUnknownFields: true }).patterns;
  } catch {
    return [];
  }
}
