/** V8, the engine and the C library each keep what a burst of work made them take. An idle server gives it back. */
import { cpuUsage, memoryUsage } from "node:process";
import { messageOf } from "../shared/errors.ts";
import { log } from "../shared/log.ts";

const CHECK_MS = 5000;
/** Longer than a worker that runs on demand outlives its work. */
const IDLE_MS = 35_000;
const IDLE_CPU_SHARE = 0.1;
const WORTH_BYTES = 8 << 20;
const [M_TRIM_THRESHOLD, M_MMAP_THRESHOLD] = [-1, -3];

/** @param releaseOthers frees what the other threads hold. */
export function releaseMemoryWhenIdle(releaseOthers: () => Promise<void>, stopping: AbortSignal): void {
  const trimHeap = heapTrimmer();
  let [cpu, idleMs, releasedTo] = [cpuUsage(), 0, memoryUsage.rss()];
  const timer = setInterval(async () => {
    const { user, system } = cpuUsage(cpu);
    cpu = cpuUsage();
    idleMs = (user + system) / 1000 < IDLE_CPU_SHARE * CHECK_MS ? idleMs + CHECK_MS : 0;
    if (idleMs < IDLE_MS || memoryUsage.rss() < releasedTo + WORTH_BYTES) return;
    idleMs = 0;
    try {
      await releaseOthers();
      await collectGarbage();
      await trimHeap();
    } catch (error) {
      log("debug", "Cannot give memory back", { error: messageOf(error) });
    }
    releasedTo = memoryUsage.rss();
  }, CHECK_MS);
  stopping.addEventListener("abort", () => clearInterval(timer));
}

/** For the calling thread. */
export async function collectGarbage(): Promise<void> {
  const session = new (await import("node:inspector/promises")).Session();
  session.connect();
  await session.post("HeapProfiler.collectGarbage").finally(() => session.disconnect());
}

/** @returns what frees glibc's unused pages. Other systems' allocators do so by themselves. */
function heapTrimmer(): () => Promise<unknown> {
  if (Deno.build.os !== "linux") return () => Promise.resolve();
  const { mallopt, malloc_trim } = Deno.dlopen("libc.so.6", {
    mallopt: { parameters: ["i32", "i32"], result: "i32" },
    malloc_trim: { parameters: ["usize"], result: "i32", nonblocking: true },
  }).symbols;
  // Left to itself, glibc raises both until each thread keeps up to 64 MB, which `malloc_trim` does not reach.
  mallopt(M_TRIM_THRESHOLD, 1 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  return () => malloc_trim(0n);
}
