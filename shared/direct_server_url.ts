import { withoutBrackets } from "./hosts.ts";
import { loadSettings, serverUrl } from "./settings.ts";

/** Where a command reaches the server. Call it before the first `fetch`, which then leaves any proxy out. */
export function directServerUrl(url = serverUrl(loadSettings())): string {
  // Deno's `*` matches names only, so the address is spelled out.
  const host = withoutBrackets(new URL(url).hostname);
  Deno.env.set("NO_PROXY", [host, Deno.env.get("NO_PROXY") ?? Deno.env.get("no_proxy") ?? []].flat().join());
  return url;
}
