import { basename, dirname, isAbsolute, join } from "node:path";
import { RecentMap } from "./recent_map.ts";

const FRESH_MS = 2_000;
/** Longer than any path in use. A walk up one takes quadratic time. */
const MAX_PATH_CHARS = 1024;

const cache = new RecentMap<string, { at: number; real: Promise<string> }>(5_000);

/** `path` with its links followed, as far as it exists. One from another system stays as it is. */
export function withoutLinks(path: string): Promise<string> {
  if (!isAbsolute(path) || path.length > MAX_PATH_CHARS || path === dirname(path)) return Promise.resolve(path);
  const known = cache.get(path);
  const at = performance.now();
  if (known && at - known.at < FRESH_MS) return known.real;
  const real = follow(path);
  cache.set(path, { at, real });
  return real;
}

async function follow(path: string): Promise<string> {
  const real = await Deno.realPath(path)
    .catch(async () => join(await withoutLinks(dirname(path)), basename(path)));
  return real === join(path) ? path : real;
}
