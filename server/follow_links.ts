/** A file has one name from here on, its real path, whichever links an agent came through. */
import { relative, resolve } from "node:path";
import type { Event, Link } from "../perception/events.ts";
import { withoutLinks } from "../shared/real_path.ts";

/** Works in place, on an event whose project is filled in. */
export async function followLinks(event: Event): Promise<void> {
  if (event.kind === "tool") {
    if (event.paths) event.paths = await Promise.all(event.paths.map(withoutLinks));
    if (event.cwd) event.cwd = await withoutLinks(event.cwd);
  } else if (event.kind === "build" && event.filePath) {
    event.filePath = await withoutLinks(event.filePath);
  } else if (event.kind === "session" && event.cwd && event.project) {
    const link = await linkInto(event.project.root, event.cwd);
    if (link) event.link = link;
  }
}

async function linkInto(root: string, cwd: string): Promise<Link | undefined> {
  const real = await withoutLinks(cwd);
  if (real === cwd) return undefined;
  const spelledRoot = resolve(cwd, relative(real, root));
  const isRootLinked = spelledRoot !== root && await withoutLinks(spelledRoot) === root;
  return isRootLinked ? { from: spelledRoot, to: root } : { from: cwd, to: real };
}
