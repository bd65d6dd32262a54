/** Every view has a URL: `#page/detail?name=value`. */
import { signal } from "@preact/signals";
import { expandShortLink } from "./short_links.ts";

export interface Route {
  /** The page, then what it shows, as in `["sessions", id]`. */
  path: string[];
  params: Record<string, string>;
}

/** An empty or undefined value leaves the parameter out. */
export type Params = Record<string, string | number | undefined>;

/** The filter bar's parameters, which go along from page to page. */
const SHARED = ["range", "from", "to", "agent", "project", "model", "host"];

export const route = signal(parseRoute(location.hash));
addEventListener("hashchange", () => route.value = parseRoute(location.hash));

/** A link to another view, with today's filter. */
export function href(path: readonly string[], params: Params = {}): string {
  const shared = Object.entries(route.value.params).filter(([name]) => SHARED.includes(name));
  return spell(path, { ...Object.fromEntries(shared), ...params });
}

/** A link to this view with some parameters changed. A list that changes starts at its first page again. */
export function hrefWith(params: Params): string {
  return spell(route.value.path, { ...route.value.params, page: undefined, ...params });
}

/** A link to a session. It opens at the tool call or message if the conversation has it, and else at the time `at`. */
export function sessionHref(
  sessionId: string,
  at?: number,
  { toolUseId, messageId }: { toolUseId?: string; messageId?: string } = {},
): string {
  return href(["sessions", sessionId], { at, tool: toolUseId, message: messageId });
}

/** With `replace`, Back skips the present view: use it for typing and scrubbing. */
export function navigate(target: string, { replace = false } = {}): void {
  if (target !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", target);
  route.value = parseRoute(target);
}

export function setParams(params: Params, options?: { replace?: boolean }): void {
  navigate(hrefWith(params), options);
}

/** A parameter that is one of `choices`. The first is the default. */
export function paramOf<Choice extends string>(name: string, choices: readonly [Choice, ...Choice[]]): Choice {
  return choices.find((choice) => choice === route.value.params[name]) ?? choices[0];
}

function spell(path: readonly string[], params: Params): string {
  const present = Object.entries(params).filter(([, value]) => value !== undefined && value !== "");
  const query = new URLSearchParams(present.map(([name, value]) => [name, String(value)])).toString();
  return `#${path.map(encodeURIComponent).join("/")}${query && `?${query}`}`;
}

function parseRoute(hash: string): Route {
  const [, path = "", query] = /^#?([^?]*)\??(.*)$/s.exec(hash)!;
  const params = Object.fromEntries(new URLSearchParams(query));
  return expandShortLink({ path: path.split("/").filter(Boolean).map(decode), params });
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    // A stray % in a pasted link stands for itself.
    return segment;
  }
}
