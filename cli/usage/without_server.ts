import { createClient, createRouterTransport } from "@connectrpc/connect";
import { UsageService } from "../../proto/gen/tma1/v1/usage_pb.ts";
import { usageService } from "../../server/api/usage_service.ts";
import { serverUsing } from "../../server/lock.ts";
import { Recorder } from "../../server/recorder/recorder.ts";
import { messageOf, UserError } from "../../shared/errors.ts";
import { logBesideResult, setLogLevel } from "../../shared/log.ts";
import { loadSettings } from "../../shared/settings.ts";
import type { Answer, Question } from "./read_usage.ts";

/** Opens the store and reads what is new. If a server on another port has the store, `askAt` asks that one. */
export async function withoutServer(question: Question, askAt: (url: string) => Promise<Answer>): Promise<Answer> {
  const settings = loadSettings();
  const url = serverUsing(settings.dataDir);
  if (url !== undefined) return await askAt(url);

  setLogLevel(settings.logLevel);
  logBesideResult();
  const recorder = await Recorder.open(settings);
  try {
    await recorder.pricing.upToDate();
    await recorder.tailer.catchUp();
    const transport = createRouterTransport((router) => router.service(UsageService, usageService(recorder)));
    const client = createClient(UsageService, transport);
    return { report: await client.getUsage(question), pace: await client.getPace(question) };
  } catch (error) {
    throw new UserError(messageOf(error), { cause: error });
  } finally {
    await recorder.close();
  }
}
