import { proxy } from "comlink";
import type { Event } from "../perception/events.ts";
import type { Settings } from "../shared/settings.ts";
import type { Batch } from "../store/store.ts";
import type { RecorderStatus } from "./recorder/recorder.ts";
import { relay } from "./relay.ts";
import type { RecorderWorker } from "./workers/recorder.ts";
import { spawnWorker } from "./workers/spawn.ts";

/** The hooks' thread's end of the recorder. What is asked before the store is open waits for it. */
export class RecorderLink {
  /** How many OTLP exports are on their way to the store, and their size. */
  relaying = 0;
  relayingBytes = 0;
  readonly #worker = spawnWorker<RecorderWorker>("recorder");
  readonly #opened = Promise.withResolvers<void>();
  #isOpen = false;

  /** @returns what perception must fold to be where it was. */
  async open(
    settings: Settings,
    onLearned: (events: Event[]) => void,
    onErased: () => Promise<void>,
  ): Promise<Event[]> {
    const past = await this.#worker.api.open(settings, proxy(onLearned), proxy(onErased));
    this.#isOpen = true;
    this.#opened.resolve();
    return past;
  }

  async adjust(settings: Settings): Promise<void> {
    await this.#opened.promise;
    await this.#worker.api.adjust(settings);
  }

  recall(): Promise<Event[]> {
    return this.#worker.api.recall();
  }

  async write(batch: Batch): Promise<void> {
    await this.#opened.promise;
    await this.#worker.api.write(batch);
  }

  async noticeTranscript(path: string): Promise<void> {
    if (this.#isOpen) await this.#worker.api.noticeTranscript(path);
  }

  async answer(request: Request, body: Uint8Array<ArrayBuffer>): Promise<Response> {
    await this.#opened.promise;
    return relay(request, body, this.#worker.api.answer);
  }

  async answerExport(request: Request, body: Uint8Array<ArrayBuffer>): Promise<Response> {
    const size = body.length;
    this.relaying++;
    this.relayingBytes += size;
    try {
      return await this.answer(request, body);
    } finally {
      this.relaying--;
      this.relayingBytes -= size;
    }
  }

  async status(): Promise<RecorderStatus | undefined> {
    return this.#isOpen ? await this.#worker.api.status() : undefined;
  }

  releaseMemory(): Promise<void> {
    return this.#worker.api.releaseMemory();
  }

  async close(): Promise<void> {
    if (this.#isOpen) await this.#worker.api.close();
    this.#worker.terminate();
  }
}
