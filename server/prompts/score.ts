/** Heuristic scores, from a prompt's wording and from how its turn went. */
import type { PromptTurn } from "../../store/reports/prompt_turns.ts";
import { isCorrection, isRequest, readWording, type Wording } from "./wording.ts";

const WEIGHTS = { specificity: 20, context: 15, clarity: 30, cost: 20, tools: 15 };
/** Enough to say what is wanted and why. */
const AMPLE_WORDS = 30;
const MANY_TOKENS = 100_000;
/** A turn of this size has full marks for cost, and each tenfold loses half of them. */
const FEW_TOKENS = 10_000;

type Dimension = keyof typeof WEIGHTS;

export interface ScoredPrompt extends PromptTurn {
  score: number;
  dimensions: Partial<Record<Dimension, number>>;
  intent: string;
  suggestions: string[];
  flags: string[];
}

/** A dimension that cannot be measured is left out, and the others share its weight. */
export function scorePrompts(turns: readonly PromptTurn[]): ScoredPrompt[] {
  return turns.filter(({ content }) => isRequest(content)).map((turn) => {
    const { toolCalls = 0, toolFailures = 0, tokens, reply = "", mostEdits = 0 } = turn;
    const wording = readWording(turn.content);
    const { cues, words } = wording;
    const flags = namesOf({
      corrected: isCorrection(reply),
      explored: !!turn.explored,
      reworked: mostEdits >= 3,
      failed_often: !!turn.failedOften,
      many_tokens: (tokens ?? 0) > MANY_TOKENS,
    });
    const had = (flag: string): number => Number(flags.includes(flag));

    const dimensions: ScoredPrompt["dimensions"] = {
      specificity: points(10 + 35 * +cues.path + 30 * +cues.identifier + 15 * +cues.exact + 15 * +cues.symptom),
      context: points(
        40 * Math.min(1, words / AMPLE_WORDS) + 30 * +cues.expectation + 20 * +cues.reason + 30 * +cues.pasted,
      ),
      clarity: points(
        100 - 50 * had("corrected") - 20 * had("explored") - 15 * had("reworked") - 15 * had("failed_often") -
          (words < 5 ? 25 : 0),
      ),
    };
    if (tokens) dimensions.cost = points(100 - 50 * Math.log10(tokens / FEW_TOKENS));
    if (toolCalls > 0) dimensions.tools = points(100 - 100 * toolFailures / toolCalls);

    return {
      ...turn,
      score: weighted(dimensions),
      dimensions,
      intent: wording.intent,
      suggestions: suggestionsFor(wording, flags),
      flags,
    };
  });
}

function suggestionsFor({ cues, words, intent }: Wording, flags: string[]): string[] {
  const changesCode = ["fix", "add", "refactor", "change"].includes(intent);
  return namesOf({
    name_place: !cues.path && !cues.identifier && (changesCode || flags.includes("explored")),
    paste_error: (intent === "fix" || flags.includes("failed_often")) && !cues.pasted && !cues.symptom,
    state_outcome: !cues.expectation && (changesCode || flags.includes("corrected") || flags.includes("reworked")),
    say_more: words < 5 && intent !== "ship" && intent !== "test",
    split_task: flags.includes("many_tokens"),
  });
}

function weighted(dimensions: ScoredPrompt["dimensions"]): number {
  const measured = Object.entries(dimensions) as [Dimension, number][];
  const sum = measured.reduce((sum, [name, value]) => sum + WEIGHTS[name] * value, 0);
  return Math.round(sum / measured.reduce((sum, [name]) => sum + WEIGHTS[name], 0));
}

function points(value: number): number {
  return Math.round(Math.max(0, Math.min(100, value)));
}

function namesOf(conditions: Record<string, boolean>): string[] {
  return Object.keys(conditions).filter((name) => conditions[name]);
}
