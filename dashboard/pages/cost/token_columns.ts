import { compact } from "../../kit/format.ts";
import { type Column, numberColumn } from "../../kit/table.tsx";
import { t } from "./strings.ts";

export const TOKEN_KINDS = [
  ["input", "inputTokens"],
  ["cacheRead", "cacheReadTokens"],
  ["cacheWrite", "cacheCreationTokens"],
  ["output", "outputTokens"],
] as const;

export function tokenColumns<Row>(
  tokensOf: (row: Row) => Record<(typeof TOKEN_KINDS)[number][1], number>,
): Column<Row>[] {
  return TOKEN_KINDS.map(([kind, field]) =>
    numberColumn(t[kind], (row) => tokensOf(row)[field], compact, { minor: true })
  );
}
