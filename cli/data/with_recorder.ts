import { Recorder } from "../../server/recorder/recorder.ts";
import { messageOf, UserError } from "../../shared/errors.ts";
import { logBesideResult, setLogLevel } from "../../shared/log.ts";
import type { Settings } from "../../shared/settings.ts";
import { terminalText } from "../output/terminal_text.ts";

/** For when no server runs: opens the store and reads what is new before `work` begins. */
export async function withRecorder<Result>(
  settings: Settings,
  work: (recorder: Recorder) => Promise<Result>,
): Promise<Result> {
  setLogLevel(settings.logLevel);
  logBesideResult();
  const recorder = await Recorder.open(settings);
  try {
    await recorder.pricing.upToDate();
    await recorder.retention.expire();
    await recorder.tailer.catchUp();
    return await work(recorder);
  } catch (error) {
    throw new UserError(terminalText(messageOf(error)), { cause: error });
  } finally {
    await recorder.close();
  }
}
