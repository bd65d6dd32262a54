import { RANGES } from "./period.ts";
import type { Route } from "./route.ts";

const AGENTS = new Map([
  ["claude-code", "claude_code"],
  ["codex", "codex"],
  ["copilot-cli", "copilot_cli"],
  ["openclaw", "openclaw"],
]);
const PAGES_OF_TABS = new Map([["tools", "performance"]]);

/** Reads the short form `#<page or agent>[/<page>][/<range>]`, as in `#codex/cost/7d`. */
export function expandShortLink(route: Route): Route {
  const range = RANGES.find((range) => route.path.length > 1 && range === route.path.at(-1));
  const path = range ? route.path.slice(0, -1) : route.path;
  const [view = "", tab = "overview"] = path;
  const agent = AGENTS.get(view);
  return {
    path: agent ? [PAGES_OF_TABS.get(tab) ?? tab] : path,
    params: { ...range && { range }, ...agent && { agent }, ...route.params },
  };
}
