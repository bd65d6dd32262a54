import { join } from "node:path";
import * as v from "valibot";
import type { FileChange } from "../../adapters/wiring/apply_changes.ts";
import { readTextFile } from "../../adapters/wiring/text_file.ts";
import { UserError } from "../../shared/errors.ts";

const ServiceRecord = v.object({
  manager: v.picklist(["systemd", "launchd", "scheduled_task", "background"]),
  /** Kept, so that an upgrade from a shell that lacks them does not lose them. */
  variables: v.record(v.string(), v.string()),
  /** The topmost folder that was made for the manager's file. */
  madeFolder: v.optional(v.string()),
});

/** How the service was installed. */
export type ServiceRecord = v.InferOutput<typeof ServiceRecord>;

/** @throws {UserError} if its file is damaged. */
export function readRecord(dataDir: string): ServiceRecord | undefined {
  const { path, text } = readTextFile(recordPath(dataDir));
  if (text === undefined) return undefined;
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), ServiceRecord), text);
  if (!parsed.success) throw new UserError(`${path} is damaged. Delete it and run \`tma1 service install\`.`);
  return parsed.output;
}

export function recordChange(dataDir: string, record?: ServiceRecord): FileChange {
  const text = record && `${JSON.stringify(record, null, 2)}\n`;
  return { before: readTextFile(recordPath(dataDir)), text, mode: 0o600 };
}

function recordPath(dataDir: string): string {
  return join(dataDir, "service.json");
}
