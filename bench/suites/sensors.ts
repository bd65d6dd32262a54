import { setTimeout as sleep } from "node:timers/promises";
import { ShopSession } from "../../tests/support/shop_session.ts";
import { type Figure, megabytes, ms, resourcesOf, timed } from "../benchmark.ts";

/** More folders than are ever watched, so that some are polled. */
const FOLDERS = 10_000;
const FILES_PER_FOLDER = 10;
const SETTLING_MS = 60_000;
const IDLE_MS = 30_000;

/** What the whole server costs while a session rests in a repository of 100,000 files. */
export default async function* (): AsyncGenerator<Figure> {
  await using session = await ShopSession.start({ ".gitignore": "dist/\n*.log" });
  const pathOf = (folder: number, file: number): string => `packages/p${folder % 100}/m${folder}/f${file}.ts`;
  for (let folder = 0; folder < FOLDERS; folder++) {
    session.write(
      Object.fromEntries(Array.from({ length: FILES_PER_FOLDER }, (_, file) => [pathOf(folder, file), ""])),
    );
  }
  await sleep(100);
  const { pid } = session.tma1.process!;
  const before = resourcesOf(pid);
  await session.hook("SessionStart", { source: "startup" });
  for (let second = 0; second < 60 && await cpuPercent(pid, 2_000) > 5; second += 2);
  const after = resourcesOf(pid);
  yield { what: "First scan of 100,000 files, CPU time", measured: ms(after.cpu - before.cpu) };

  // V8 collects what the scan left behind in a few passes, once it finds the thread at rest.
  const settling = await cpuPercent(pid, SETTLING_MS);
  yield { what: "CPU in the minute after the scan", measured: `${settling.toFixed(2)}%` };
  const idle = await cpuPercent(pid, IDLE_MS);
  yield {
    what: "Idle CPU, 100,000 files, whole server",
    measured: `${idle.toFixed(2)}%`,
    against: "under 1%",
    met: idle < 1,
  };
  yield { what: "Memory that the sensors add", measured: megabytes(resourcesOf(pid).memory - before.memory) };

  // A sensor that had stopped would look idle.
  const noticed = await timed(() => {
    session.write({ [pathOf(FOLDERS - 1, 0)]: "by hand" });
    return session.told(/external_human_changes: 1\n/);
  });
  yield { what: "From a person's save in a watched folder to the context", measured: ms(noticed) };
}

/** Of one core. */
async function cpuPercent(pid: number, durationMs: number): Promise<number> {
  const { cpu } = resourcesOf(pid);
  const elapsed = await timed(() => sleep(durationMs));
  return 100 * (resourcesOf(pid).cpu - cpu) / elapsed;
}
