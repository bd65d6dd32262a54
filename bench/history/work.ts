/** What happens in a session, whichever agent writes it down. */
import type { TokenCounts } from "../../perception/events.ts";
import type { Random } from "./random.ts";
import type { Texts } from "./texts.ts";

/** Below every model's long-context rate. */
const COMPACT_AT_TOKENS = 160_000;

export interface Totals extends TokenCounts {
  calls: number;
}

export interface SessionPlan {
  home: string;
  cwd: string;
  branch: string;
  startedAt: number;
  /** The size to reach. */
  chars: number;
  /** Added to the first prompt. */
  remark: string;
  random: Random;
  texts: Texts;
  /** Gains every call of the session. */
  totals: Totals;
}

export type Tool =
  | { kind: "read"; path: string; text: string }
  | { kind: "search"; pattern: string; output: string }
  | { kind: "shell"; command: string; output: string; failed: boolean }
  | { kind: "edit"; path: string; original: string; before: string; after: string };

/** One model call. Without a tool it ends the turn. */
export interface Step {
  /** What the person typed before it, if it opens a turn. */
  prompt?: string;
  usage: TokenCounts;
  thinking?: string;
  text?: string;
  tool?: Tool;
}

/** Goes on while `wanted`, and then ends the turn. */
export function* stepsOf(plan: SessionPlan, wanted: () => boolean): Generator<Step> {
  const { random, texts, totals } = plan;
  const paths = Array.from({ length: 40 }, () => `${plan.cwd}/${texts.path()}`);
  let [cached, fresh, remark, opensTurn] = [0, 18_000, plan.remark, true];
  do {
    const prompt = opensTurn ? texts.prose(random.size(120, 6000)) + remark : undefined;
    const tool = wanted() && random.chance(0.9) ? toolOf(plan, random.pickCommon(paths)) : undefined;
    const thinking = random.chance(0.4) ? texts.prose(random.size(300, 8000)) : undefined;
    const text = !tool || random.chance(0.4) ? texts.prose(random.size(tool ? 100 : 700, 6000)) : undefined;
    const usage = {
      inputTokens: random.between(1, 40),
      cacheReadTokens: cached,
      cacheCreationTokens: fresh,
      outputTokens: random.size(200, 8000),
    };
    totals.calls++;
    for (const bucket of Object.keys(usage) as (keyof TokenCounts)[]) totals[bucket] += usage[bucket];
    yield { prompt, usage, thinking, text, tool };

    [cached, fresh] = cached + fresh > COMPACT_AT_TOKENS ? [0, 25_000] : [cached + fresh, random.size(900, 15_000)];
    [remark, opensTurn] = ["", !tool];
  } while (!opensTurn || wanted());
}

function toolOf({ random, texts }: SessionPlan, path: string): Tool {
  const draw = random.fraction();
  if (draw < 0.3) return { kind: "read", path, text: texts.code(random.size(4000, 90_000)) };
  if (draw < 0.42) return { kind: "search", pattern: texts.word(), output: texts.matches(random.size(900, 20_000)) };
  if (draw < 0.8) return { kind: "shell", ...texts.command(random.size(1500, 30_000)), failed: random.chance(0.12) };
  const original = texts.code(random.size(4000, 60_000));
  const before = original.slice(0, random.size(200, 3000));
  return { kind: "edit", path, original, before, after: texts.code(random.size(300, 5000)) };
}
