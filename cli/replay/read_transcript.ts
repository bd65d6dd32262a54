import type { TranscriptSource } from "../../adapters/adapter.ts";
import { ADAPTERS } from "../../adapters/registry.ts";
import type { Event } from "../../perception/events.ts";
import { isPlayed } from "../../perception/replay.ts";
import { prepareEvents } from "../../server/prepare.ts";
import { messageOf, UserError } from "../../shared/errors.ts";

export interface Transcript {
  /** Clipped and redacted, as the server would have had them. */
  events: Event[];
  brokenLines: number;
}

/** A copied file no longer says by its place whose it is, so each agent that has hooks tries to read it. */
export async function readTranscript(path: string): Promise<Transcript | undefined> {
  for (const { hooks, transcripts } of ADAPTERS) {
    if (!hooks || !transcripts) continue;
    const transcript = await readAs(transcripts, path).catch((error) => {
      throw new UserError(`Cannot read ${path}: ${messageOf(error)}`);
    });
    if (transcript.events.length > 0) return transcript;
  }
}

async function readAs(source: TranscriptSource, path: string): Promise<Transcript> {
  const chunks: Event[][] = [];
  const commands = new Set<string | undefined>();
  let brokenLines = 0;
  for await (const { events, broken } of source.read(path)) {
    addOutputs(events, commands);
    chunks.push(await prepareEvents(events.filter(isPlayed)));
    brokenLines += broken;
  }
  return { events: chunks.flat(), brokenLines };
}

/** A hook tells what a command printed even if it passed, where a transcript has that only in the conversation. */
function addOutputs(events: Event[], commands: Set<string | undefined>): void {
  const results = new Map<string | undefined, string>();
  for (const event of events) {
    if (event.kind === "message" && event.messageType === "tool_result") results.set(event.toolUseId, event.content);
  }
  for (const event of events) {
    if (event.kind !== "tool") continue;
    if (event.action === "shell") commands.add(event.toolUseId);
    if (event.outcome && commands.delete(event.toolUseId)) event.output ??= results.get(event.toolUseId);
  }
}
