import type { ScoredPrompt } from "../../../proto/gen/tma1/v1/prompts_pb.ts";
import type { Tone } from "../../kit/marks.tsx";

export const DIMENSIONS = ["specificity", "context", "clarity", "cost", "tools"] as const;

export const TIERS = [
  { name: "excellent", from: 90, tone: "good" },
  { name: "good", from: 70, tone: "accent" },
  { name: "fair", from: 40, tone: "neutral" },
  { name: "poor", from: 0, tone: "warn" },
] as const satisfies { name: string; from: number; tone: Tone }[];

export function tierOf({ score }: ScoredPrompt): (typeof TIERS)[number] {
  return TIERS.find(({ from }) => score >= from)!;
}

/** Over the prompts that have the figure. */
export function mean(
  prompts: readonly ScoredPrompt[],
  figure: (prompt: ScoredPrompt) => number | undefined,
): number | undefined {
  const known = prompts.flatMap((prompt) => figure(prompt) ?? []);
  return known.length === 0 ? undefined : known.reduce((sum, value) => sum + value) / known.length;
}

export function meanScore(prompts: readonly ScoredPrompt[]): number | undefined {
  return mean(prompts, ({ score }) => score);
}

export function correctedShare(prompts: readonly ScoredPrompt[]): number | undefined {
  return mean(prompts, ({ flags }) => Number(flags.includes("corrected")));
}

/** The prompts under each of their names, the commonest name first. */
export function grouped(
  prompts: readonly ScoredPrompt[],
  namesOf: (prompt: ScoredPrompt) => string[],
): [name: string, prompts: ScoredPrompt[]][] {
  return [...new Set(prompts.flatMap(namesOf))]
    .map((name): [string, ScoredPrompt[]] => [name, prompts.filter((prompt) => namesOf(prompt).includes(name))])
    .sort(([, a], [, b]) => b.length - a.length);
}
