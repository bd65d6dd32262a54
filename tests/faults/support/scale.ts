import { Random } from "../../../bench/history/random.ts";

export const SEED = Number(Deno.env.get("FAULTS_SEED") ?? 1);

/** The count for a quick run or, with `FAULTS=full`, for a full one. */
export function times(quick: number, full: number) {
  return Deno.env.get("FAULTS") === "full" ? full : quick;
}

export function seeded() {
  return new Random(SEED);
}
