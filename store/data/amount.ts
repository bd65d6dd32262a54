import type { Reader } from "../engine.ts";
import { raw, sql } from "../sql.ts";
import { countedCalls, messageBlocks, sessions } from "../tables.ts";

export type Amount = Record<"sessions" | "calls" | "messages", number>;

/** How much of the store matches, in the terms that a person knows it by. */
export async function measure(reader: Reader, ofSessions = raw("TRUE"), ofRows = ofSessions): Promise<Amount> {
  const [amount] = await reader.query<Amount>(sql`
    SELECT * FROM (SELECT count(*) AS sessions FROM ${sessions} WHERE ${ofSessions}) s,
      (SELECT count(*) AS calls FROM ${countedCalls} WHERE ${ofRows}) c,
      (SELECT count(*) AS messages FROM ${messageBlocks} WHERE ${ofRows} AND NOT inherited) m`);
  return amount!;
}
