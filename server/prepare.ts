/** Every event passes through here between its adapter and everything else: nothing unclipped or unredacted goes on. */
import type { ActivityDetail, Event, MessageEvent } from "../perception/events.ts";
import { clipJson, clipText } from "../shared/clip.ts";
import { parseJson } from "../shared/parse_json.ts";
import { resolveProject, withRemote } from "../shared/project/mod.ts";
import { redact, redactName, redactValue } from "../shared/redact.ts";
import { followLinks } from "./follow_links.ts";
import { signalsIn } from "./signals.ts";

/** In UTF-16 units. */
const LIMITS = {
  content: 32_768,
  output: 8192,
  metadata: 8192,
  toolResult: 4096,
  toolInput: 2048,
  title: 300,
  name: 4096,
};
/** Redaction looks this far past a cut, so that a secret across it is still seen whole. */
const MARGIN = 2048;
const TEXTS = new Set(
  "kind title error content command output message gitMessage toolInput toolResult metadata".split(" "),
);

/** Neighbouring events share most of their names. */
const lastNames = new Map<string, { name: string; safe: string }>();

export async function prepareEvents(events: readonly Event[]): Promise<Event[]> {
  const prepared = events.map(scrub);
  for (const event of prepared) {
    if (event.kind === "session" && event.cwd) {
      event.project = withRemote(await resolveProject(event.cwd), event.remoteKey);
    }
  }
  await Promise.all(prepared.map(followLinks));
  prepared.forEach(scrubNames);
  return prepared.concat(signalsIn(prepared));
}

/** What `scrub` has not seen to. It goes by no list of fields, so that a new one is covered too. */
function scrubNames(fields: object): void {
  for (const field in fields) {
    if (TEXTS.has(field)) continue;
    const value: unknown = Reflect.get(fields, field);
    let safe = value;
    if (typeof value === "string") safe = safeName(field, value);
    else if (Array.isArray(value)) safe = value.map((item) => typeof item === "string" ? safeName(field, item) : item);
    else if (typeof value === "object" && value !== null) scrubNames(safe = { ...value });
    if (safe !== value) Reflect.set(fields, field, safe);
  }
}

function safeName(field: string, name: string): string {
  const last = lastNames.get(field);
  if (last?.name === name) return last.safe;
  const safe = field.endsWith("Id") ? redactName(name) : head(name, LIMITS.name)!;
  lastNames.set(field, { name, safe });
  return safe;
}

function scrub(event: Event): Event {
  switch (event.kind) {
    case "session": {
      const { kind, ts, agentSource, sessionId, cwd, remoteKey, gitBranch, forkedFrom } = event;
      const title = head(event.title?.trim(), LIMITS.title)?.replace(/\s+/g, " ");
      return { kind, ts, agentSource, sessionId, cwd, remoteKey, gitBranch, forkedFrom, title };
    }
    case "call":
      return event.error === undefined ? { ...event } : { ...event, error: head(event.error, LIMITS.toolInput) };
    case "message":
      return { ...event, content: contentOf(event) };
    case "tool":
      return { ...event, command: head(event.command, LIMITS.toolInput), output: ends(event.output, LIMITS.output) };
    case "activity":
      return { ...event, message: head(event.message, LIMITS.output), detail: event.detail && detailOf(event.detail) };
    case "build":
      return { ...event, command: redact(event.command), message: head(event.message, LIMITS.content) };
    case "change":
      return { ...event, gitMessage: head(event.gitMessage, LIMITS.title) };
    default:
      return { ...event };
  }
}

function contentOf({ messageType, content }: MessageEvent): string {
  if (messageType === "tool_use" && content.length > LIMITS.content) {
    try {
      return JSON.stringify(json(parseJson(content), LIMITS.content));
    } catch {
      // Arguments that are not JSON are clipped as the text that they are.
    }
  }
  return (messageType === "tool_result" ? ends : head)(content, LIMITS.content)!;
}

function detailOf(detail: ActivityDetail): ActivityDetail {
  const metadata = json(detail.metadata, LIMITS.metadata);
  return {
    ...detail,
    toolInput: json(detail.toolInput, LIMITS.toolInput),
    toolResult: head(detail.toolResult, LIMITS.toolResult),
    metadata: typeof metadata === "string" ? { clipped: metadata } : metadata as ActivityDetail["metadata"],
  };
}

function head(text: string | undefined, max: number): string | undefined {
  return text && clipText(redact(clipText(text, max + MARGIN)), max);
}

/** Keeps both ends, because a command's verdict comes last. */
function ends(text: string | undefined, max: number): string | undefined {
  if (text === undefined || text.length <= max) return head(text, max);
  const half = max >> 1;
  const tail = redact(text.slice(-half - MARGIN)).slice(1 - half).replace(/^[\udc00-\udfff]/, "");
  return `${head(text, half)}\n${tail}`;
}

function json(value: unknown, max: number): unknown {
  try {
    return clipJson(redactValue(clipJson(value, 2 * (max + MARGIN))), max);
  } catch {
    // Nested too deeply to be written out. Redaction cuts it short.
    return clipJson(redactValue(value), max);
  }
}
