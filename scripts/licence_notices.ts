import type { Metafile } from "esbuild";
import { readdirSync } from "node:fs";
import { join } from "node:path";

/** The licence of each library in a bundle. Most of them ask to be passed on with their code. */
export function licenceNotices(root: string, { inputs }: Metafile): string {
  const folders = Object.keys(inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  return [...new Set(folders)].sort().map((folder) => {
    const read = (file: string): string => Deno.readTextFileSync(join(root, folder, file)).trim();
    const { name, version, license } = JSON.parse(read("package.json"));
    const files = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return `${[`${name} ${version} (${license})`, ...files.map(read)].join("\n\n")}\n`;
  }).join(`\n${"-".repeat(80)}\n\n`);
}
