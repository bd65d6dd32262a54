import { inspectWiring, isStale, isWired } from "../../adapters/wiring/inspect_wiring.ts";
import { log } from "../../shared/log.ts";
import type { Settings } from "../../shared/settings.ts";

/** Says which of a wired agent's files are not what this tma1 would install, as after an upgrade or a new port. */
export async function warnOfOutdatedWiring(settings: Settings): Promise<void> {
  for (const agent of await inspectWiring({ env: Deno.env.toObject(), settings })) {
    const { title, install, parts } = agent;
    const stale = parts.filter(isStale);
    if (!isWired(agent) || stale.length === 0) continue;
    log("warn", `What is installed for ${title} no longer matches this tma1. Run \`${install}\``, {
      parts: stale.map(({ purpose }) => purpose).join(", "),
    });
  }
}
