import { type GetUsageRequest, type Pace, type UsageReport, UsageService } from "../../proto/gen/tma1/v1/usage_pb.ts";
import { askServer, NoServer } from "../ask_server.ts";

export type Question = Pick<GetUsageRequest, "groupBy" | "timeZone"> & {
  filter: Partial<Omit<NonNullable<GetUsageRequest["filter"]>, "$typeName" | "$unknown">>;
};

export interface Answer {
  report: UsageReport;
  pace: Pace;
}

/** Asks the server, or without one reads the store. Either way, every transcript on disk is counted. */
export async function readUsage(question: Question): Promise<Answer> {
  try {
    return await fromServer(question);
  } catch (error) {
    if (!(error instanceof NoServer)) throw error;
    const { withoutServer } = await import("./without_server.ts");
    return await withoutServer(question, (url) => fromServer(question, url));
  }
}

async function fromServer(question: Question, url?: string): Promise<Answer> {
  for (let told = false;; told = true) {
    const [report, pace] = await askServer(UsageService, async (client) => {
      const report = await client.getUsage({ ...question, catchUp: true });
      return [report, await client.getPace(question)] as const;
    }, url);
    if (!report.importing) return { report, pace };
    if (!told) console.error("Waiting for the server to import your history…");
  }
}
