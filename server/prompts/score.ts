/** Heuristic scores, from a prompt's wording and from how its turn went. */
import type { PromptTurn } from "../../store/reports/prompt_turns.ts";
import { isCorrection, isRequest, readWording, type Wording } from "./wording.ts";

const WEIGHTS = { specificity: 20, context: 15, clarity: 30, cost: 20, tools: 15 };
/** Enough to say what is wanted and why. */
const AMPLE_WORDS = 30;
const MANY_TOKENS = 100_000;
/** Among fewer turns, a rank says nothing. */
const FEWEST_RANKED = 5;

type Dimension = keyof typeof WEIGHTS;

export interface ScoredPrompt extends PromptTurn {
  score: number;
  dimensions: Partial<Record<Dimension, number>>;
  intent: string;
  suggestions: string[];
  flags: string[];
  toolCalls: number;
  toolFailures: number;
}

/** A dimension that cannot be measured is left out, and the others share its weight. */
export function scorePrompts(turns: readonly PromptTurn[]): ScoredPrompt[] {
  const requests = turns.filter(({ content }) => isRequest(content));
  const spent = requests.flatMap(({ tokens }) => tokens ?? []).sort((a, b) => a - b);
  return requests.map((turn) => {
    const { steps = "", tokens, reply = "", mostEdits = 0 } = turn;
    const wording = readWording(turn.content);
    const { cues, words } = wording;
    const toolFailures = steps.split("f").length - 1;
    const flags = namesOf({
      corrected: isCorrection(reply),
      explored: steps.includes("llll"),
      reworked: mostEdits >= 3,
      failed_often: steps.includes("fff"),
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
    if (tokens !== undefined && spent.length >= FEWEST_RANKED) {
      dimensions.cost = points(100 - 100 * spent.indexOf(tokens) / (spent.length - 1));
    }
    if (steps) dimensions.tools = points(100 - 100 * toolFailures / steps.length);

    return {
      ...turn,
      score: weighted(dimensions),
      dimensions,
      intent: wording.intent,
      suggestions: suggestionsFor(wording, flags),
      flags,
      toolCalls: steps.length,
      toolFailures,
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
