import { join } from "node:path";
import * as v from "valibot";
import { messageOf, UserError } from "../../shared/errors.ts";
import { FORMAT_VERSION } from "../migrations.ts";

/** It is written last, so a folder that has one is complete. */
const MANIFEST = "tma1-export.json";

const Manifest = v.object({ version: v.number(), rows: v.record(v.string(), v.number()) });

/** How many rows each table's file holds. */
export type RowCounts = Record<string, number>;

export function writeManifest(folder: string, rows: RowCounts): Promise<void> {
  const manifest = { version: FORMAT_VERSION, exported_at: new Date(), rows };
  return Deno.writeTextFile(join(folder, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
}

/** @throws {UserError} unless the folder holds an export that this tma1 can read. */
export async function readManifest(folder: string): Promise<RowCounts> {
  let manifest;
  try {
    manifest = v.parse(Manifest, await new Response(await Deno.readFile(join(folder, MANIFEST))).json());
  } catch (error) {
    const cause = error instanceof SyntaxError || v.isValiError(error) ? "It is damaged." : messageOf(error);
    throw new UserError(`${folder} is not a folder made by \`tma1 export\`. Cannot read ${MANIFEST}: ${cause}`);
  }
  if (manifest.version > FORMAT_VERSION) {
    throw new UserError(
      `The export has format version ${manifest.version}, which is newer than this tma1. Upgrade tma1.`,
    );
  }
  return manifest.rows;
}
