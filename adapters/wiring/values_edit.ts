import { isDeepStrictEqual } from "node:util";
import { ConfigFile, type ConfigFormat, type KeyPath } from "./config_file.ts";
import type { FileEdit, Memo } from "./wiring.ts";

export interface ValuesEdit extends Pick<FileEdit, "purpose" | "path" | "followUp"> {
  format: ConfigFormat;
  /** The table that holds the values. */
  table: KeyPath;
  values: Record<string, unknown>;
  /** Given the table's entries that are the user's, and those that tma1 wrote. */
  obstacle?(theirs: Record<string, unknown>, ours: Record<string, unknown>): string | undefined;
}

const WROTE = "wrote ";

/** Sets the values that the user has not set. Only what it wrote itself is ever updated or removed. */
export function valuesEdit({ format, table, values, obstacle, ...edit }: ValuesEdit): FileEdit {
  function entries(file: ConfigFile, memo: Memo): Record<"theirs" | "ours", Record<string, unknown>> {
    const sorted = Object.groupBy(Object.entries(file.get(table) ?? {}), ([key, value]) => {
      const written = memo[WROTE + key];
      return written !== undefined && isDeepStrictEqual(JSON.parse(written), value) ? "ours" : "theirs";
    });
    return { theirs: Object.fromEntries(sorted.theirs ?? []), ours: Object.fromEntries(sorted.ours ?? []) };
  }

  function settle(text: string, memo: Memo, wanted: Record<string, unknown>): string {
    const file = new ConfigFile(format, text, memo);
    const { theirs, ours } = entries(file, memo);
    for (const [key, value] of Object.entries(wanted).filter(([key]) => !(key in theirs))) {
      if (!isDeepStrictEqual(ours[key], value)) file.set([...table, key], value);
      memo[WROTE + key] = JSON.stringify(value);
    }
    for (const key of Object.keys(ours).filter((key) => !(key in wanted)).reverse()) {
      file.remove([...table, key]);
      delete memo[WROTE + key];
    }
    return file.text;
  }

  function findObstacle(text: string, memo: Memo): string | undefined {
    const { theirs, ours } = entries(new ConfigFile(format, text, memo), memo);
    return obstacle?.(theirs, ours);
  }

  return {
    ...edit,
    obstacle: findObstacle,
    apply: (text, memo) => settle(text, memo, values),
    revert: (text, memo) => settle(text, memo, {}),
    adopt(text: string, memo: Memo): void {
      if (findObstacle(text, memo)) return;
      for (const [key, value] of Object.entries(values)) memo[WROTE + key] = JSON.stringify(value);
    },
  };
}
