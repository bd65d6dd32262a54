/** What the engine's errors mean for the store. Each pattern is anchored, as a user's statement can raise any text. */
import { basename } from "node:path";
import { messageOf, UserError } from "../../shared/errors.ts";

const DAMAGE =
  /^(?:Failed to \w+ \w+: )?(?:Serialization Error|(?:(?:FATAL|TransactionContext|IO) Error: [^]*?)(?:Corrupt (?:database|WAL) file|not a valid DuckDB database|Could not read enough bytes))/;
const FATAL =
  /^(?:Failed to \w+ \w+: )?(?:FATAL|INTERNAL) Error|^TransactionContext Error: Failed to commit: [^]*checkpoint/i;

/** The error to give in the place of one that shows the store at `path` to be damaged. */
export function damageIn(error: unknown, path: string): UserError | undefined {
  const cause = messageOf(error);
  if (!DAMAGE.test(cause)) return undefined;
  return damaged(path, cause, cause.includes("Corrupt WAL") ? [`${path}.wal`] : undefined);
}

export function damaged(path: string, cause: string, files = [path, `${path}.wal`]): UserError {
  const names = files.map((file) => basename(file)).join(" and ");
  return new UserError(
    `The store ${path} is damaged, and tma1 leaves it as it is. Stop tma1, then restore a backup or move ${names} ` +
      `away: the next start reads the transcripts again. The cause: ${cause}`,
  );
}

/** The store's file was let go, and could not be opened again. */
export class Detached extends Error {}

/** Whether the engine refuses everything from now on, as it does after a checkpoint that found the disk full. */
export function isFatal(error: unknown): boolean {
  return error instanceof Detached || FATAL.test(messageOf(error));
}
