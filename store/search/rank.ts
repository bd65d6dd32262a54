const LONG_CHARS = 2000;
const HALF_LIFE_MS = 30 * 24 * 60 * 60_000;
/** In a session of this many messages, a hit says half as much of the whole. */
const DILUTING_MESSAGES = 200;

/** By grade: a tool's output, a thought or a tool call, an answer, and what a person wrote; each long, then short. */
export const WEIGHTS = [0.5, 1, 1.5, 3, 4, 6, 7, 8] as const;

/** How much a match in this message says about what its session was for, as an index into `WEIGHTS`. */
export function gradeOf({ author, messageType }: { author: string; messageType: string }, length: number): number {
  const kind = author === "person" ? 3 : author !== "model" ? 0 : messageType === "assistant" ? 2 : 1;
  return 2 * kind + (length < LONG_CHARS ? 1 : 0);
}

/** From the weights of a session's hits: the greatest and their sum. Mere size does not bring a session to the top. */
export function relevanceOf(greatest: number, sum: number, messages: number): number {
  return greatest + 2 * Math.log2(1 + sum / (1 + messages / DILUTING_MESSAGES));
}

/** Today's session counts up to twice as much as an old one. */
export function withRecency(relevance: number, ageMs: number): number {
  return relevance * (1 + 0.5 ** (Math.max(0, ageMs) / HALF_LIFE_MS));
}
