import type { TranscriptChunk } from "../../adapters/adapter.ts";
import { ADAPTERS } from "../../adapters/registry.ts";
import type { AgentSource, Event } from "../../perception/events.ts";
import { messageOf } from "../../shared/errors.ts";
import { prepareEvents } from "../prepare.ts";

/** How much source text makes one batch. It bounds memory, whatever the size of the files. */
const BATCH_BYTES = 4 << 20;

export interface ReadJob {
  agentSource: AgentSource;
  path: string;
  /** Differs whenever the content may. */
  stamp: string;
  cursor?: string;
}

export interface ReadOutcome extends Omit<TranscriptChunk, "events" | "cursor"> {
  cursor?: string;
  /** False if the batch was full before the file's end. */
  finished: boolean;
  error?: string;
}

/** Parses transcripts into batches. It runs in a worker, so that an import delays neither hooks nor queries. */
export class TranscriptReader {
  /** The file that filled the last batch, kept open in case the next goes on from there. */
  #paused?: ReadJob & { chunks: AsyncIterator<TranscriptChunk> };

  /** Works through `jobs` until a batch is full. There is an outcome for each that was begun. */
  async read(jobs: ReadJob[]): Promise<{ events: Event[]; outcomes: ReadOutcome[] }> {
    const events: Event[][] = [];
    const outcomes: ReadOutcome[] = [];
    let room = BATCH_BYTES;
    for (const job of jobs) {
      if (room <= 0) break;
      const outcome: ReadOutcome = {
        cursor: job.cursor,
        first: false,
        bytes: 0,
        broken: 0,
        unknown: 0,
        finished: true,
      };
      outcomes.push(outcome);
      try {
        const chunks = this.#open(job);
        for (let next; !(next = await chunks.next()).done;) {
          const chunk = next.value;
          events.push(await prepareEvents(chunk.events.map(forStore)));
          outcome.cursor = chunk.cursor;
          outcome.first ||= chunk.first;
          for (const count of ["bytes", "broken", "unknown"] as const) outcome[count] += chunk[count];
          if ((room -= chunk.bytes) > 0) continue;
          await this.#paused?.chunks.return?.();
          this.#paused = { ...job, cursor: chunk.cursor, chunks };
          outcome.finished = false;
          break;
        }
      } catch (error) {
        outcome.error = messageOf(error);
      }
    }
    return { events: events.flat(), outcomes };
  }

  #open({ agentSource, path, stamp, cursor }: ReadJob): AsyncIterator<TranscriptChunk> {
    const paused = this.#paused;
    // What is open ends where the file did then, so a file that has changed since is opened again.
    if (paused?.path === path && paused.stamp === stamp && paused.cursor === cursor) {
      this.#paused = undefined;
      return paused.chunks;
    }
    const source = ADAPTERS.find((adapter) => adapter.agentSource === agentSource)!.transcripts!;
    return source.read(path, cursor)[Symbol.asyncIterator]();
  }
}

/** Only rules read what a tool printed when it went well. The store has that in the tool's message. */
function forStore(event: Event): Event {
  return event.kind === "tool" && event.outcome === "ok" ? { ...event, output: undefined } : event;
}
