import type { VNode } from "preact";
import { PromptService, type Reviewer, type ScoredPrompt } from "../../../proto/gen/tma1/v1/prompts_pb.ts";
import { CodeBlock } from "../../kit/marks.tsx";
import { api } from "../../state/api.ts";
import { language } from "../../state/preferences.ts";
import { useAction } from "../../state/use_action.ts";
import { AskButton } from "./ask_button.tsx";
import { ScoreBars } from "./score_bars.tsx";
import { t } from "./strings.ts";

export function Review({ prompt, reviewer }: { prompt: ScoredPrompt; reviewer?: Reviewer }): VNode {
  const action = useAction(() =>
    api(PromptService).reviewPrompt({
      prompt: prompt.content,
      lang: language.value,
      context: {
        tool_calls: prompt.toolCalls,
        tool_failures: prompt.toolFailures,
        total_tokens: prompt.tokens ?? null,
        patterns: prompt.flags,
      },
    })
  );
  const review = action.value;
  if (!review) return <AskButton label={t.review} count={1} reviewer={reviewer} action={action} />;
  return (
    <div class="prompt-columns llm-review">
      <div class="stack">
        <h3>
          {review.total} / 20 <span class="note">{review.model}</span>
        </h3>
        <p>{review.reasoning}</p>
        <ul class="tips">{review.suggestions.map((text) => <li key={text}>{text}</li>)}</ul>
        {review.rewrite && (
          <div>
            <p class="note">{t.rewrite}</p>
            <CodeBlock text={review.rewrite} />
          </div>
        )}
      </div>
      <ScoreBars
        outOf={5}
        scores={Object.entries(review.points).map(([name, { score, awarded }]) => ({
          name,
          value: score,
          note: awarded.join(", "),
        }))}
      />
    </div>
  );
}
