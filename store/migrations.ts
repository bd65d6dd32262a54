import { UserError } from "../shared/errors.ts";
import type { Engine, Reader, Writer } from "./engine.ts";
import { sql } from "./sql.ts";
import { schemaVersion, TABLES } from "./tables.ts";

export interface Migration {
  description: string;
  /** Brings the tables of the version before up to this one. It must be safe to run again after a crash. */
  upgrade?(writer: Writer): Promise<void>;
}

/** Format version N is the Nth entry. A new store is made at the latest version and runs no upgrade. */
const MIGRATIONS: readonly Migration[] = [{ description: "The first format" }];

export const FORMAT_VERSION = MIGRATIONS.length;

/** @throws {UserError} for a store that a newer tma1 wrote. */
export async function migrate(engine: Engine, migrations: readonly Migration[] = MIGRATIONS): Promise<void> {
  await engine.createTables([schemaVersion]);
  const found = await storedVersion(engine);
  if (found !== undefined && found > migrations.length) {
    throw new UserError(
      `The store has format version ${found}, and this tma1 knows versions up to ${migrations.length}. Upgrade tma1.`,
    );
  }

  await engine.createTables(TABLES);
  for (let version = found === undefined ? migrations.length : found + 1; version <= migrations.length; version++) {
    const { description, upgrade } = migrations[version - 1]!;
    await engine.write(async (writer) => {
      if (found !== undefined) await upgrade?.(writer);
      await writer.append(schemaVersion, [{ ts: Date.now(), version, description }]);
    });
  }
}

/** Absent for a store that is new. */
export async function storedVersion(reader: Reader): Promise<number | undefined> {
  const [row] = await reader.query<{ version?: number }>(sql`SELECT max("version") AS version FROM ${schemaVersion}`);
  return row?.version;
}
