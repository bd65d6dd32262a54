import type { ChangeEvent } from "../../perception/events.ts";
import { setLogLevel } from "../../shared/log.ts";
import type { Settings } from "../../shared/settings.ts";
import type { LiveCheckout } from "../sensors/checkout_sensor.ts";
import { SensorLoop } from "../sensors/sensor_loop.ts";
import { serveWorker } from "./spawn.ts";

let loop: SensorLoop | undefined;

const api = {
  start({ dataDir, logLevel }: Settings, emit: (changes: ChangeEvent[]) => void): void {
    setLogLevel(logLevel);
    loop = new SensorLoop({ dataDir }, emit);
  },
  follow: (checkouts: LiveCheckout[]): void => loop?.follow(checkouts),
  remember: (root: string, paths: string[]): void => loop?.remember(root, paths),
  /** Any watch is started by the thread that delivers all events, so this returns only while that one is well. */
  ping: (): void => Deno.watchFs(Deno.execPath(), { recursive: false }).close(),
};
export type SensorsWorker = typeof api;

serveWorker(api);
