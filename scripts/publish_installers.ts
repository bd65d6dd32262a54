// `publish_installers.ts <releases page> <folder>` writes installers there that need no TMA1_RELEASE_URL.
import { join } from "node:path";
import { PACKAGE_ROOT } from "../shared/installation.ts";
import { powershellQuote, shellQuote } from "../shared/quote.ts";

const [address, folder] = Deno.args;
if (!address || !folder) throw new Error("Usage: publish_installers.ts <releases page> <folder>");

for (const [name, quote] of [["install.sh", shellQuote], ["install.ps1", powershellQuote]] as const) {
  const script = Deno.readTextFileSync(new URL(name, PACKAGE_ROOT));
  const published = script.replace(/(?<=^PUBLISHED_AT=|\$publishedAt = )''/m, () => quote(address));
  if (published === script) throw new Error(`${name} has no place for the address.`);
  Deno.writeTextFileSync(join(folder, name), published, { mode: 0o755 });
}
