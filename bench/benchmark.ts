/** One measured figure, beside its peer or its target. */
export interface Figure {
  what: string;
  measured: string;
  /** The peer's figure from the same run, or the target. */
  against?: string;
  /** Absent for a figure that has no target. */
  met?: boolean;
}

/** The default export of each file in `suites/`. It yields figures as it gets them. */
export type Benchmark = () => AsyncIterable<Figure>;

/** Milliseconds that `work` takes. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The time of each of `count` runs, after one that warms caches. */
export async function samples(count: number, work: () => unknown): Promise<number[]> {
  await work();
  const times = [];
  for (let run = 0; run < count; run++) times.push(await timed(work));
  return times;
}

export function percentile(values: readonly number[], percent: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * percent / 100) - 1] ?? NaN;
}

export function median(values: readonly number[]): number {
  return percentile(values, 50);
}

/** The median time of `count` runs, after one that warms caches. */
export async function medianTime(count: number, work: () => unknown): Promise<number> {
  return median(await samples(count, work));
}

export function megabytes(value: number): string {
  return `${value.toFixed(0)} MB`;
}

export function ms(value: number): string {
  return value >= 1000 ? `${(value / 1000).toFixed(2)} s` : `${value.toFixed(value < 10 ? 2 : 0)} ms`;
}

/** A process's resident memory now and at its peak, in MB, and the CPU time that it has used, in ms. Linux only. */
export function resourcesOf(pid: number): { memory: number; peakMemory: number; cpu: number } {
  const status = Deno.readTextFileSync(`/proc/${pid}/status`);
  const sizeOf = (field: string): number => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) / 1024;
  const [user, system] = Deno.readTextFileSync(`/proc/${pid}/stat`).split(") ")[1]!.split(" ").slice(11, 13);
  return { memory: sizeOf("VmRSS"), peakMemory: sizeOf("VmHWM"), cpu: (Number(user) + Number(system)) * 10 };
}
