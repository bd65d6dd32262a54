import { Buffer } from "node:buffer";
import { open, realpath, stat } from "node:fs/promises";
import { type Environment, isWithin } from "../../shared/paths.ts";
import { fromJson } from "../common/content.ts";
import type { ToolFacts } from "../common/line_events.ts";
import { rolloutDirs } from "./paths.ts";
import { describeEnded } from "./rollout_items.ts";

/** The item is nearly always the last line, but it holds the command's whole output. */
const TAIL_BYTES = [1 << 16, 1 << 22];
const NEWLINE = 0x0a;

/**
 * How a command ended, from the item that Codex wrote to the rollout just before it ran the hook.
 * Undefined if there is none, or if `path` does not lead to a file among Codex's own rollouts.
 */
export async function commandEnd(
  path: string,
  toolUseId: string,
  env: Environment,
): Promise<{ facts: ToolFacts; output: string } | undefined> {
  try {
    const [real, ...roots] = await Promise.all([path, ...rolloutDirs(env)].map((one) => realpath(one).catch(() => "")));
    if (!real || !roots.some((root) => root && isWithin(root, real))) return undefined;
    const info = await stat(real);
    const line = info.isFile() && await lastLineWith(`"id":${JSON.stringify(toolUseId)}`, real, info.size);
    if (!line) return undefined;
    const { call, end, output } = describeEnded((fromJson(line) as { payload: { item: unknown } }).payload.item);
    return { facts: { ...call, ...end }, output };
  } catch {
    // The hook is answered all the same, and the rollout tells the outcome once it is read.
    return undefined;
  }
}

async function lastLineWith(mark: string, path: string, size: number): Promise<string | undefined> {
  await using file = await open(path);
  for (const bytes of TAIL_BYTES) {
    const start = Math.max(0, size - bytes);
    const { buffer } = await file.read(Buffer.alloc(size - start), 0, size - start, start);
    const at = buffer.lastIndexOf(mark);
    const lineStart = buffer.lastIndexOf(NEWLINE, at) + 1;
    const lineEnd = buffer.indexOf(NEWLINE, at);
    if (at >= 0 && (lineStart > 0 || start === 0)) {
      return buffer.toString("utf8", lineStart, lineEnd < 0 ? undefined : lineEnd);
    }
    if (start === 0) break;
  }
}
