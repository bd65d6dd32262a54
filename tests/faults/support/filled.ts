import { generateHistory } from "../../../bench/history/generate.ts";
import { Flood } from "../../../bench/otlp_flood.ts";
import { Tma1 } from "../../support/server.ts";
import { SEED } from "./scale.ts";

/** A running server that has stored `bytes` of transcripts, and about as much OTLP. */
export async function filledServer(bytes: number) {
  const tma1 = new Tma1();
  generateHistory(tma1.home, bytes, SEED, Date.UTC(2026, 5, 1));
  await tma1.start();
  for (const flood of [new Flood("traces"), new Flood("logs")]) {
    await flood.send(tma1, 2, () => flood.acknowledged < bytes / 1000);
  }
  await tma1.settled();
  return tma1;
}
