import { serverUsing } from "../../server/lock.ts";
import { type Answer, answerUsage, type Question } from "../../server/recorder/usage_routes.ts";
import { loadSettings } from "../../shared/settings.ts";
import { withRecorder } from "../data/with_recorder.ts";

/** Opens the store and reads what is new. If a server on another port has the store, `askAt` asks that one. */
export async function withoutServer(
  question: Question,
  askAt: (url: string) => Promise<Answer | undefined>,
): Promise<Answer> {
  const settings = loadSettings();
  const url = serverUsing(settings.dataDir);
  return (url === undefined ? undefined : await askAt(url)) ??
    await withRecorder(settings, (recorder) => answerUsage(recorder, question));
}
