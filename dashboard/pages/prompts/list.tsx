import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Reviewer, ScoredPrompt } from "../../../proto/gen/tma1/v1/prompts_pb.ts";
import { Agent } from "../../kit/agent.tsx";
import { FilterSelect, Select } from "../../kit/controls.tsx";
import { Feed } from "../../kit/feed.tsx";
import { cost, count } from "../../kit/format.ts";
import { labelOf } from "../../kit/label_of.ts";
import { Badge, CodeBlock, Time } from "../../kit/marks.tsx";
import { Panel } from "../../kit/panel.tsx";
import { Empty } from "../../kit/states.tsx";
import { paramOf, route, sessionHref, setParams } from "../../state/route.ts";
import { Review } from "./review.tsx";
import { ScoreBars } from "./score_bars.tsx";
import { DIMENSIONS, grouped, tierOf, TIERS } from "./scores.ts";
import { flags, intents, suggestions, t, tiers } from "./strings.ts";

const ORDERS = {
  newest: ({ ts }) => -ts,
  lowest: ({ score }) => score,
  highest: ({ score }) => -score,
  dearest: ({ costUsd = 0 }) => -costUsd,
} satisfies Record<string, (prompt: ScoredPrompt) => number>;
const SORTS = ["newest", "lowest", "highest", "dearest"] as const;

export function PromptList({ prompts, reviewer }: { prompts: ScoredPrompt[]; reviewer?: Reviewer }): VNode {
  const { tier, intent, suggestion } = route.value.params;
  const sort = paramOf("sort", SORTS);
  const shown = prompts.filter((prompt) =>
    (!tier || tierOf(prompt).name === tier) && (!intent || prompt.intent === intent) &&
    (!suggestion || prompt.suggestions.includes(suggestion))
  ).sort((a, b) => ORDERS[sort](a) - ORDERS[sort](b));
  const present = (namesOf: (prompt: ScoredPrompt) => string[]): string[] =>
    grouped(prompts, namesOf).map(([name]) => name);
  const actions = (
    <div class="row">
      <FilterSelect param="tier" label={t.tier} all={t.allTiers} texts={tiers} names={TIERS.map(({ name }) => name)} />
      <FilterSelect
        param="intent"
        label={t.patterns}
        all={t.allIntents}
        texts={intents}
        names={present(({ intent }) => [intent])}
      />
      <FilterSelect
        param="suggestion"
        label={t.suggestions}
        all={t.allSuggestions}
        texts={suggestions}
        names={present(({ suggestions }) => suggestions)}
      />
      <Select
        label={t.sort}
        value={sort}
        options={SORTS.map((name) => [name, t[name]])}
        onChange={(sort) => setParams({ sort })}
      />
    </div>
  );
  return (
    <Panel title={t.prompts} note={count(shown.length)} actions={actions}>
      {shown.length === 0
        ? <Empty>{t.noMatch}</Empty>
        : (
          <Feed items={shown} limit={30} keyOf={({ sessionId, messageId }) => `${sessionId} ${messageId}`}>
            {(prompt) => <Prompt prompt={prompt} reviewer={reviewer} />}
          </Feed>
        )}
    </Panel>
  );
}

function Prompt({ prompt, reviewer }: { prompt: ScoredPrompt; reviewer?: Reviewer }): VNode {
  const { ts, sessionId, agentSource, project, content, score, toolCalls, costUsd } = prompt;
  // Once opened it stays rendered, so that closing it does not lose a review that was paid for.
  const [seen, setSeen] = useState(false);
  return (
    <details class="scored-prompt" onToggle={() => setSeen(true)}>
      <summary>
        <span class="headline">
          <Badge tone={tierOf(prompt).tone}>{score}</Badge>
          <span class="cut">{content}</span>
          <span class="note">
            <Time at={ts} />
          </span>
        </span>
        <span class="byline">
          <Agent source={agentSource} />
          {project && <span>{project}</span>}
          <span>{t.toolCount({ count: toolCalls })}</span>
          {costUsd !== undefined && <span>{cost(costUsd)}</span>}
          {prompt.flags.map((flag) => <span key={flag} class="warn">{labelOf(flags, flag)}</span>)}
        </span>
      </summary>
      {seen && (
        <div class="stack">
          <div class="prompt-columns">
            <div class="stack">
              <CodeBlock text={content} />
              <ul class="tips">{prompt.suggestions.map((name) => <li key={name}>{labelOf(suggestions, name)}</li>)}</ul>
              <a class="link" href={sessionHref(sessionId, ts, prompt)}>{t.openSession}</a>
            </div>
            <ScoreBars outOf={100} scores={DIMENSIONS.map((name) => ({ name, value: prompt.dimensions[name] }))} />
          </div>
          <Review prompt={prompt} reviewer={reviewer} />
        </div>
      )}
    </details>
  );
}
