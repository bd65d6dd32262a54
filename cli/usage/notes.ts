import type { Answer } from "../../server/recorder/usage_routes.ts";
import type { Quota } from "../../store/reports/pace.ts";
import { counted, dollars, grouped } from "../output/numbers.ts";
import { costOf } from "./columns.ts";

/** The lines below the table. */
export function notesOn({ report, pace }: Answer, now: Temporal.ZonedDateTime): string[] {
  const { failedCalls, unpricedCalls, cacheSavedUsd = 0 } = report.totals;
  const { lastHour } = pace;
  const notes = [];
  if (unpricedCalls > 0) {
    const models = report.unpricedModels.join(", ");
    const why = models ? `There is no price for ${models}. \`tma1 usage --help\` says how to add one.` : "";
    notes.push(`The total is partial: the cost of ${counted(unpricedCalls, "call")} is unknown. ${why}`.trimEnd());
  }
  if (failedCalls > 0) notes.push(`Besides these, ${counted(failedCalls, "call")} failed.`);
  if (cacheSavedUsd > 0) notes.push(`Caching saved ${dollars(cacheSavedUsd)}.`);
  if (cacheSavedUsd < 0) notes.push(`Cache writes cost ${dollars(-cacheSavedUsd)} more than cache reads saved.`);
  if (lastHour.calls > 0) {
    const cost = lastHour.costUsd === undefined ? "" : `${costOf(lastHour)} an hour, `;
    notes.push(`Burn rate over the last hour: ${cost}${grouped(lastHour.totalTokens / 60)} tokens a minute.`);
  }
  return [...notes, ...pace.quotas.map((quota) => quotaNote(quota, now))];
}

function quotaNote(quota: Quota, now: Temporal.ZonedDateTime): string {
  const { agentSource, limitName, windowMinutes, usedPercent, readAt, resetsAt } = quota;
  const local = (ts: number): string =>
    Temporal.Instant.fromEpochMilliseconds(Math.round(ts)).toZonedDateTimeISO(now.timeZoneId).toPlainDateTime()
      .toString({ smallestUnit: "minute" }).replace("T", " ");
  const window = windowMinutes ? ` (${lengthOf(windowMinutes)})` : "";
  const resetNote = (ts: number): string => ts > now.epochMilliseconds ? `, resets ${local(ts)}` : ", reset since";
  const reset = resetsAt === undefined ? "" : resetNote(resetsAt);
  const used = `${Number(usedPercent.toFixed(1))}% used at ${local(readAt)}`;
  return `Quota, ${agentSource} ${limitName}${window}: ${used}${reset}.`;
}

function lengthOf(minutes: number): string {
  return minutes % 1440 === 0 ? `${minutes / 1440} d` : minutes % 60 === 0 ? `${minutes / 60} h` : `${minutes} min`;
}
