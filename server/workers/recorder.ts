/** The one thread that opens the store. It also answers every route that needs the store. */
import type { Hono } from "hono";
import type { Event } from "../../perception/events.ts";
import { setLogLevel } from "../../shared/log.ts";
import type { Settings } from "../../shared/settings.ts";
import type { Batch } from "../../store/store.ts";
import { collectGarbage } from "../idle_memory.ts";
import { answer, type Reply, type Sent } from "../relay.ts";
import { Recorder, type RecorderStatus } from "../recorder/recorder.ts";
import { recorderRoutes } from "../recorder/routes.ts";
import { serveWorker } from "./spawn.ts";

let recorder: Recorder;
let routes: Hono;

const api = {
  /** @returns what perception must fold to be where it was. */
  async open(
    settings: Settings,
    onLearned: (events: Event[]) => void,
    onErased: () => Promise<void>,
  ): Promise<Event[]> {
    setLogLevel(settings.logLevel);
    recorder = await Recorder.open(settings, onLearned, onErased);
    routes = recorderRoutes(recorder, settings);
    const past = await recorder.recall();
    setTimeout(() => recorder.follow());
    return past;
  },
  adjust(settings: Settings): void {
    setLogLevel(settings.logLevel);
    recorder.adjust(settings);
  },
  recall: (): Promise<Event[]> => recorder.recall(),
  write: (batch: Batch): Promise<void> => recorder.write(batch),
  noticeTranscript: (path: string): void => recorder.tailer.noticeNamed(path),
  answer: (sent: Sent): Promise<Reply> => answer(routes, sent),
  status: (): Promise<RecorderStatus> => recorder.health(),
  async releaseMemory(): Promise<void> {
    // The engine frees a result only once it is collected.
    await collectGarbage();
    await recorder.store.engine.releaseMemory?.().finally(collectGarbage);
  },
  close: (): Promise<void> => recorder.close(),
};
export type RecorderWorker = typeof api;

serveWorker(api);
