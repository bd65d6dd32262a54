import type { MessageInitShape } from "@bufbuild/protobuf";
import { HOUR } from "../../perception/time.ts";
import type {
  GetAnomalyBudgetResponseSchema,
  GetFollowRateResponseSchema,
  ListAnomaliesResponseSchema,
} from "../../proto/gen/tma1/v1/anomalies_pb.ts";
import { UserError } from "../../shared/errors.ts";
import type { Reader } from "../../store/engine.ts";
import { anomalyBudget } from "../../store/reports/anomalies/budget.ts";
import { anomalyFollowRate } from "../../store/reports/anomalies/follow_rate.ts";
import { anomalies, anomalyTotals } from "../../store/reports/anomalies/sent.ts";
import type { Filter } from "../../store/reports/filter.ts";
import { within } from "./within.ts";

const DAYS = { usual: 7, max: 30 };
const LIMIT = { usual: 50, max: 500 };
const WINDOW = { usual: 5, max: 50 };
const BUDGET = { usual: 5, max: 1_000_000 };

/** Answers the Connect service and the `/api/anomalies` routes alike. */
export class AnomalyReports {
  constructor(private readonly reader: Reader) {}

  async listAnomalies(
    { filter = {}, severity, limit }: { filter?: Filter; severity?: string; limit: number },
  ): Promise<MessageInitShape<typeof ListAnomaliesResponseSchema>> {
    const [listed, totals] = await Promise.all([
      anomalies(this.reader, filter, within(LIMIT, limit), severity),
      anomalyTotals(this.reader, filter),
    ]);
    return { anomalies: listed, totals };
  }

  async getAnomalyBudget(
    request: { days: number; budget: number; timeZone?: string },
  ): Promise<MessageInitShape<typeof GetAnomalyBudgetResponseSchema>> {
    const [days, budget] = [within(DAYS, request.days), within(BUDGET, request.budget)];
    const rows = await anomalyBudget(this.reader, { days, budget, now: nowIn(request.timeZone) });
    const totalsByKind: Record<string, number> = {};
    for (const { kind, count } of rows) totalsByKind[kind] = (totalsByKind[kind] ?? 0) + count;
    return { days, budget, rows, totalsByKind };
  }

  async getFollowRate(
    request: { days: number; window: number },
  ): Promise<MessageInitShape<typeof GetFollowRateResponseSchema>> {
    const [days, window] = [within(DAYS, request.days), within(WINDOW, request.window)];
    const rates = await anomalyFollowRate(this.reader, Date.now() - days * 24 * HOUR, window);
    return { days, window, byKind: Object.fromEntries(rates.map(({ kind, ...rate }) => [kind, rate])) };
  }
}

function nowIn(timeZone?: string): Temporal.ZonedDateTime {
  try {
    return Temporal.Now.zonedDateTimeISO(timeZone || undefined);
  } catch {
    throw new UserError(`"${timeZone}" is no time zone. Use a name such as Europe/Berlin.`);
  }
}
