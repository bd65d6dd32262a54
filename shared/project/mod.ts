import { basename, dirname, isAbsolute, join, resolve, win32 } from "node:path";
import type { Project } from "../../perception/events.ts";
import { homeDir } from "../paths.ts";
import { withoutLinks } from "../real_path.ts";
import { RecentMap } from "../recent_map.ts";
import { gitFoldersOf, repositoryKey, repositoryPath } from "./git.ts";

const MANIFESTS = ["go.mod", "package.json", "Cargo.toml", "pyproject.toml", "pom.xml"];
const FRESH_MS = 2_000;
const MAX_PATH_CHARS = 4096;
const MAX_CACHED = 5_000;

const cache = new RecentMap<string, { at: number; project: Promise<Project> }>(MAX_CACHED);

/**
 * The project that work in `cwd` belongs to: the nearest repository, else the nearest folder with a manifest, else
 * `cwd` itself. It never throws, and `cwd` need not exist.
 */
export function resolveProject(cwd: string): Promise<Project> {
  // No folder has so long a path, and a walk up it would take quadratic time.
  if (cwd.length > MAX_PATH_CHARS) return resolveProject(cwd.slice(0, MAX_PATH_CHARS));
  const known = cache.get(cwd);
  const at = performance.now();
  if (known && at - known.at < FRESH_MS) return known.project;
  const project = identifyProject(cwd, known?.project);
  cache.set(cwd, { at, project });
  return project;
}

/** A folder that is no checkout now, such as a removed worktree, belongs to the repository that it was a checkout of. */
export function withRemote(project: Project, remoteKey: string | undefined): Project {
  if (remoteKey === undefined || project.key !== project.root) return project;
  const name = basename(remoteKey);
  return { key: remoteKey, name: project.name.toLowerCase() === name ? project.name : name, root: project.root };
}

/** As `resolveProject`, from the disk as it is now. `earlier` stands in if the folder is gone. */
export async function identifyProject(cwd: string, earlier?: Promise<Project>): Promise<Project> {
  // Such a path was recorded on another system, and says nothing about this one's folders.
  if (!isAbsolute(cwd)) return { key: cwd, name: win32.basename(cwd) || cwd, root: cwd };
  const spelled = resolve(cwd);
  const real = await realPath(spelled);
  if (real === undefined && earlier) return earlier;
  return nearest(real ?? await withoutLinks(spelled));
}

async function nearest(start: string): Promise<Project> {
  const folders = await ancestry(start);
  for (const root of folders) {
    const git = await gitFoldersOf(root);
    if (!git) continue;
    const path = repositoryPath(root, git);
    return { key: await repositoryKey(git) ?? path, name: basename(path) || path, root };
  }
  const marked = await Promise.all(folders.map(hasManifest));
  const root = folders[marked.indexOf(true)] ?? start;
  return { key: root, name: basename(root) || root, root };
}

/** Stops below the home folder and the top, where dotfiles or a stray manifest would swallow every loose folder. */
async function ancestry(start: string): Promise<string[]> {
  const home = await realPath(homeDir({ HOME: Deno.env.get("HOME"), USERPROFILE: Deno.env.get("USERPROFILE") }));
  const folders = [start];
  for (let folder = dirname(start); folder !== home && folder !== dirname(folder); folder = dirname(folder)) {
    folders.push(folder);
  }
  return folders;
}

async function hasManifest(folder: string): Promise<boolean> {
  const found = await Promise.allSettled(MANIFESTS.map((name) => Deno.stat(join(folder, name))));
  return found.some(({ status }) => status === "fulfilled");
}

function realPath(path: string): Promise<string | undefined> {
  return Deno.realPath(path).catch(() => undefined);
}
