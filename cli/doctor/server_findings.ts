import { join } from "node:path";
import { shellQuote } from "../../shared/quote.ts";
import { serverUrl } from "../../shared/settings.ts";
import { VERSION } from "../../shared/version.ts";
import { counted } from "../output/numbers.ts";
import type { Checkup } from "./checkup.ts";
import { error, type Finding, note } from "./finding.ts";

export function* serverFindings({ settings, holder, status, service }: Checkup): Iterable<Finding> {
  const url = serverUrl(settings);
  const restart = service ? "tma1 service install" : "Stop it, then run: tma1 serve";
  if (!status) {
    yield holder
      ? error(`The server (process ${holder.pid}) does not answer at ${holder.url}.`, restart)
      : error("The server is not running.", service ? "tma1 service start" : "tma1 service install");
    return;
  }
  if (!holder) {
    yield error(
      `The server at ${url} uses another data folder than ${settings.dataDir}.`,
      "Set TMA1_DATA_DIR to that server's folder, or TMA1_PORT to a free port.",
    );
  } else if (holder.url !== url) {
    yield error(`The server is at ${holder.url}, but your settings say ${url}.`, restart);
  }
  if (status.error !== undefined) {
    yield error(`Nothing can be stored: ${status.error}`, "Remove that cause. The server then goes on by itself.");
  }
  if (status.version !== VERSION) {
    yield error(`The server is version ${status.version}, and this command ${VERSION}.`, restart);
  }
}

export function* dataFindings({ settings, status, intake, priceFault }: Checkup): Iterable<Finding> {
  const { brokenLines = 0, unknownLines = 0, unreadable = [] } = status?.transcripts ?? {};
  for (const { path, error: reason } of unreadable) {
    const fix = /permission/i.test(reason) ? `chmod u+r ${shellQuote(path)}` : "Repair the file, or move it away.";
    yield error(`The transcript ${path} cannot be read: ${reason}`, fix);
  }
  if (brokenLines + unknownLines > 0) {
    const files = intake?.skippedIn.length ? ` Most are in ${intake.skippedIn.join(", ")}` : "";
    yield note(
      `${counted(brokenLines + unknownLines, "transcript line")} had to be skipped: ${brokenLines} damaged, ` +
        `${unknownLines} of an unknown kind.${files}`,
      unknownLines > 0
        ? "Upgrade tma1, if your agent is newer than it."
        : "None is needed. Every other line is counted.",
    );
  }
  if (priceFault) yield error(priceFault, "Correct the file, or move it away. Until then `tma1 usage` shows no costs.");
  const unpriced = intake?.unpricedModels ?? [];
  if (unpriced.length > 0) {
    const models = unpriced.map(({ model, calls }) => `${model} (${counted(calls, "call")})`).join(", ");
    const example = `{${JSON.stringify(unpriced[0]!.model)}: {"input": <USD>, "output": <USD>}}`;
    yield note(
      `Costs are partial, because there is no price for ${models}.`,
      `Put the price of a million tokens in ${join(settings.dataDir, "prices.json")}: ${example}`,
    );
  }
}
