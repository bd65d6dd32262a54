import { join } from "node:path";
import type { ProfileEvent, Project } from "../../../perception/events.ts";
import { readOptional } from "../../../shared/read_optional.ts";
import { IgnoreRules } from "../ignore_rules.ts";
import type { Top } from "./ecosystem.ts";
import { ECOSYSTEMS } from "./ecosystems.ts";

const MANIFESTS = ECOSYSTEMS.flatMap(({ manifests }) => manifests);
const KEY_FILES = [
  ...["README.md", "AGENTS.md", "CLAUDE.md", "CONTRIBUTING.md", ...MANIFESTS],
  ...["tsconfig.json", "justfile", "Dockerfile", "compose.yaml", "docker-compose.yml"],
];
const MAX_MANIFEST_BYTES = 1_000_000;
const MAX_FOLDERS = 30;

/** What kind of project a checkout holds, judged by its top folder alone. It takes a few reads, and never throws. */
export async function readProfile(project: Project): Promise<ProfileEvent | undefined> {
  const { root } = project;
  const listing = await Array.fromAsync(Deno.readDir(root)).catch(() => undefined);
  if (!listing) return undefined;
  const files = new Set(listing.filter(({ isDirectory }) => !isDirectory).map(({ name }) => name));
  const wanted = [...MANIFESTS, ".gitignore"].filter((name) => files.has(name));
  const texts = new Map(
    await Promise.all(wanted.map(async (name) => [name, await readSmall(join(root, name))] as const)),
  );
  const top: Top = { has: (name) => files.has(name), text: (name) => texts.get(name) ?? "" };

  const stacks = ECOSYSTEMS.filter(({ manifests }) => manifests.some(top.has)).map(({ describe }) => describe(top));
  const rules = new IgnoreRules().within(root, top.text(".gitignore"));
  const folders = listing.filter(({ name, isDirectory }) =>
    isDirectory && !name.startsWith(".") && !rules.ignores(join(root, name), true)
  );
  return {
    kind: "profile",
    ts: Date.now(),
    project,
    ...stacks[0],
    frameworks: stacks.flatMap(({ frameworks = [] }) => frameworks),
    keyFiles: KEY_FILES.filter(top.has),
    topLevelDirs: folders.map(({ name }) => name).sort().slice(0, MAX_FOLDERS),
  };
}

async function readSmall(path: string): Promise<string | undefined> {
  const info = await Deno.stat(path).catch(() => undefined);
  return info?.isFile && info.size <= MAX_MANIFEST_BYTES ? await readOptional(path) : undefined;
}
