import assert from "node:assert/strict";
import { timed } from "../../../bench/benchmark.ts";
import { seeded } from "./scale.ts";

interface Job extends AsyncDisposable {
  /** Resolves once the work has begun. */
  begin(): Deno.ChildProcess | Promise<Deno.ChildProcess>;
  /** To be called once a run has gone to its end. */
  check(): Promise<void>;
}

const KILLS_PER_JOB = 4;

/** Kills runs at random moments, a few in a row on what the one before left, until `kills` of them were cut short. */
export async function killRepeatedly(kills: number, newJob: () => Job | Promise<Job>) {
  const random = seeded();
  // The first job is undisturbed, and shows how long one takes.
  let usualMs: number | undefined;
  while (kills > 0) {
    await using job = await newJob();
    for (let left = usualMs === undefined ? 0 : Math.min(kills, KILLS_PER_JOB);; left--) {
      const process = await job.begin();
      const timer = left > 0 ? setTimeout(() => kill(process), random.fraction() * usualMs!) : undefined;
      const time = await timed(() => process.status);
      clearTimeout(timer);
      const { signal, code } = await process.status;
      const stderr = await new Response(process.stderr).text();
      if (signal === "SIGKILL") kills--;
      else {
        assert.equal(code, 0, stderr);
        usualMs = Math.min(usualMs ?? Infinity, time * (usualMs === undefined ? 1 : 2));
        break;
      }
    }
    await job.check();
  }
}

function kill(process: Deno.ChildProcess) {
  try {
    process.kill("SIGKILL");
  } catch {
    // It has just ended.
  }
}
