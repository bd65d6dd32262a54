import type { ConnectRouter } from "@connectrpc/connect";
import type { Settings } from "../../shared/settings.ts";
import type { Recorder } from "../recorder/recorder.ts";

/** The Connect services that read the store. They run on its thread. */
export function storeServices(_router: ConnectRouter, _recorder: Recorder, _settings: Settings): void {
}
