import { UsageService } from "../../proto/gen/tma1/v1/usage_pb.ts";
import { usageService } from "../../server/api/usage_service.ts";
import { serverUsing } from "../../server/lock.ts";
import { loadSettings } from "../../shared/settings.ts";
import { withOwnStore } from "../own_store.ts";
import type { Answer, Question } from "./read_usage.ts";

/** Opens the store and reads what is new. If a server on another port has the store, `askAt` asks that one. */
export async function withoutServer(question: Question, askAt: (url: string) => Promise<Answer>): Promise<Answer> {
  const settings = loadSettings();
  const url = serverUsing(settings.dataDir);
  if (url !== undefined) return await askAt(url);

  return await withOwnStore(settings, UsageService, usageService, async (client) => (
    { report: await client.getUsage(question), pace: await client.getPace(question) }
  ));
}
