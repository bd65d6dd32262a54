import { basename, dirname, isAbsolute, join } from "node:path";
import { RecentMap } from "./recent_map.ts";

const FRESH_MS = 2_000;
/** Longer than any path in use. A walk up one takes quadratic time. */
const MAX_PATH_CHARS = 1024;

interface Followed {
  real: string;
  exists: boolean;
}

const cache = new RecentMap<string, { at: number; followed: Promise<Followed> }>(5_000);

/** `path` with its links followed, as far as it exists. One from another system stays as it is. */
export async function withoutLinks(path: string): Promise<string> {
  if (!isAbsolute(path) || path.length > MAX_PATH_CHARS) return path;
  const { real } = await lookUp(path);
  return real === join(path) ? path : real;
}

function lookUp(path: string): Promise<Followed> {
  const known = cache.get(path);
  const at = performance.now();
  if (known && at - known.at < FRESH_MS) return known.followed;
  const followed = follow(path);
  cache.set(path, { at, followed });
  return followed;
}

/** Nothing is asked of the disk below a folder that is gone, as the worktrees of old sessions are. */
async function follow(path: string): Promise<Followed> {
  if (path === dirname(path)) return { real: path, exists: true };
  const parent = await lookUp(dirname(path));
  const real = parent.exists ? await Deno.realPath(path).catch(() => undefined) : undefined;
  return { real: real ?? join(parent.real, basename(path)), exists: real !== undefined };
}
