/** Picks out what the Security page shows while events are recorded, so that no request has to read all the text. */
import type { Event, EventOf, Signal, SignalEvent } from "../perception/events.ts";
import { inspectCommand } from "../perception/security/commands.ts";
import { findInjection } from "../perception/security/injections.ts";
import { clipText } from "../shared/clip.ts";
import { isLoopback } from "../shared/hosts.ts";
import { MARK_START } from "../shared/secrets/finding.ts";

const EXCERPT = { before: 60, length: 240, command: 600 };
const MARK = /\[REDACTED:(?!nested_too_deeply)(\w{1,40})\]/g;

type Source = EventOf<"tool" | "message" | "activity">;

/** @param events already redacted, so that no excerpt holds a secret. */
export function signalsIn(events: readonly Event[]): SignalEvent[] {
  const sources = events.filter(isSource);
  const fetches = new Set(
    sources.flatMap((event) => event.kind === "tool" && event.action === "fetch" ? event.toolUseId : []),
  );
  return sources.flatMap((event) =>
    signalsOf(event, fetches.has(event.toolUseId)).map((signal): SignalEvent => {
      const { ts, agentSource, sessionId, agentId, toolUseId } = event;
      const messageId = event.kind === "message" && !toolUseId ? event.messageId : undefined;
      return { kind: "signal", ts, agentSource, sessionId, agentId, toolUseId, messageId, ...signal };
    })
  );
}

/** A fork's copy and tma1's own quotations tell nothing new. Without its id, a hook's call would count twice. */
function isSource(event: Event): event is Source {
  if (event.kind === "message") return !event.inherited && event.author !== "tma1";
  return (event.kind === "tool" || event.kind === "activity") && !!event.toolUseId && event.origin !== "copy";
}

function signalsOf(event: Source, isFetch: boolean): Signal[] {
  if (event.kind === "tool") return event.command ? ofCommand(event.command) : [];
  if (event.kind === "activity") {
    const input = JSON.stringify(event.detail?.toolInput) ?? "";
    return [...ofInput(input, isFetch), ...ofResult(event.detail?.toolResult ?? "")];
  }
  if (event.messageType === "tool_result") return ofResult(event.content);
  return ofInput(event.content, isFetch && event.messageType === "tool_use");
}

function ofCommand(command: string): Signal[] {
  const { risk, urls } = inspectCommand(command);
  const excerpt = clipText(command, EXCERPT.command);
  return [...risk ? [{ category: "command" as const, ...risk, excerpt }] : [], ...urls.flatMap(ofUrl)];
}

function ofInput(input: string, isFetch: boolean): Signal[] {
  if (!isFetch) return secretsIn(input);
  const url = /https?:\/\/[^\s"\\]+/.exec(input)?.[0];
  const query = /"query":\s*"((?:[^"\\]|\\.)*)/.exec(input)?.[1];
  const search: Signal = {
    category: "fetch",
    label: "web_search",
    severity: "low",
    excerpt: excerptAt(query ?? "", 0),
  };
  return [...query !== undefined ? [search] : url ? ofUrl(url) : [], ...secretsIn(input)];
}

function ofResult(result: string): Signal[] {
  const found = findInjection(result);
  if (!found) return secretsIn(result);
  const { label, severity, at } = found;
  return [{ category: "injection", label, severity, excerpt: excerptAt(result, at) }, ...secretsIn(result)];
}

function ofUrl(url: string): Signal[] {
  // Not `URL`, which refuses a host that is a shell variable, and a redacted password.
  const host = /^\w+:\/\/(?:[^/@]*@)?(\[[^\]]*\]|[^/:?#]+)/.exec(url)?.[1]?.toLowerCase().slice(0, 253);
  if (!host || isLoopback(host)) return [];
  // A secret in an address has left the machine.
  const severity = url.includes(MARK_START) ? "medium" : "low";
  return [{ category: "fetch", label: host, severity, excerpt: clipText(url, EXCERPT.command) }];
}

/** One for each kind. */
function secretsIn(text: string): Signal[] {
  if (!text.includes(MARK_START)) return [];
  const firsts = new Map<string, number>();
  for (const { 1: kind, index } of text.matchAll(MARK)) firsts.getOrInsert(kind!, index);
  return [...firsts].map(([label, at]) => ({
    category: "secret",
    label,
    severity: "medium",
    excerpt: excerptAt(text, at),
  }));
}

function excerptAt(text: string, at: number): string {
  const from = Math.max(0, at - EXCERPT.before);
  const part = text.slice(from, from + 2 * EXCERPT.length).toWellFormed().replace(/\s+/g, " ").trim();
  return clipText(from > 0 ? `…${part}` : part, EXCERPT.length);
}
