import { dirname, join } from "node:path";
import { messageOf } from "../shared/errors.ts";
import { log } from "../shared/log.ts";
import { homeDir, isWithin } from "../shared/paths.ts";
import { gitFoldersOf } from "../shared/project/git.ts";
import { readOptional } from "../shared/read_optional.ts";
import type { Live } from "./live.ts";

const FILE_NAME = ".tma1-context.md";
/** Long enough for the events of one tool call to share a write. */
const LINGER_MS = 250;

/** Keeps the whole context block of each live checkout's latest session in a file there, for tools without hooks. */
export function keepContextFiles(live: Live, stopping: AbortSignal): void {
  const home = homeDir(Deno.env.toObject());
  let written = new Map<string, string>();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let writing = Promise.resolve();

  async function refresh(): Promise<void> {
    const now = Date.now();
    const blocks = new Map<string, string>();
    for (const { sessionId, project } of live.perception.liveSessions(now)) {
      if (!project || blocks.has(project.root) || isWithin(project.root, home)) continue;
      blocks.set(project.root, live.perception.contextBlock(sessionId, now) ?? "");
    }
    for (const [root, block] of blocks) {
      if (block === written.get(root)) continue;
      try {
        if (!written.has(root)) await hideFromGit(root);
        await replaceFile(join(root, FILE_NAME), `Written by tma1 at ${new Date(now).toISOString()}.\n\n${block}\n`);
      } catch (error) {
        log(written.has(root) ? "debug" : "warn", "Cannot write the context file", { root, error: messageOf(error) });
      }
    }
    written = blocks;
  }

  const stopListening = live.listen(() => {
    timer ??= setTimeout(() => {
      timer = undefined;
      writing = writing.then(refresh);
    }, LINGER_MS);
  });
  stopping.addEventListener("abort", () => {
    stopListening();
    clearTimeout(timer);
  });
}

/** An agent's `git add -A` would commit the file. This rule is the clone's own, so it is no change to the project. */
async function hideFromGit(root: string): Promise<void> {
  const folders = await gitFoldersOf(root);
  if (!folders) return;
  const path = join(folders.common, "info", "exclude");
  if ((await readOptional(path))?.includes(FILE_NAME)) return;
  await Deno.mkdir(dirname(path), { recursive: true });
  await Deno.writeTextFile(path, `\n${FILE_NAME}*\n`, { append: true });
}

/** A reader sees the old text or the new. A link of that name, which a cloned repository may hold, is not followed. */
async function replaceFile(path: string, text: string): Promise<void> {
  const draft = `${path}.${crypto.randomUUID()}`;
  try {
    await Deno.writeTextFile(draft, text, { createNew: true });
    await Deno.rename(draft, path);
  } catch (error) {
    await Deno.remove(draft).catch(() => {});
    throw error;
  }
}
