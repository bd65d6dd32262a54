import { attempt } from "../../shared/attempt.ts";
import { digest } from "../../shared/digest.ts";
import { RecentMap } from "../../shared/recent_map.ts";

const MAX_FILES = 2_000;
const MAX_BYTES = 1 << 20;

/** A file's time and size. */
export function stateOf(info: Deno.FileInfo): string {
  return `${info.mtime?.getTime() ?? 0} ${info.size}`;
}

/** Digests of the few files that agents know, to tell a save that changes nothing from an edit. */
export class KnownContents {
  readonly #digests = new RecentMap<string, string | undefined>(MAX_FILES);

  /** @param state is the file's when last seen, if it has been. */
  add(path: string, state: string | undefined): void {
    this.#digests.set(path, this.#digests.get(path) ?? (state && digestAt(path, state)));
  }

  /** Notes that a file has a new state. @returns whether its content is known to be the same. */
  update(path: string, state: string): boolean {
    if (!this.#digests.has(path)) return false;
    const [before, now] = [this.#digests.get(path), digestAt(path, state)];
    this.#digests.set(path, now);
    return now !== undefined && now === before;
  }
}

/** Nothing if the file has moved on from `state`: its content would hide a change that is yet to be reported. */
function digestAt(path: string, state: string): string | undefined {
  return attempt(() => {
    const info = Deno.lstatSync(path);
    if (!info.isFile || info.size > MAX_BYTES) return undefined;
    const content = Deno.readFileSync(path);
    return stateOf(Deno.lstatSync(path)) === state ? digest(content) : undefined;
  });
}
