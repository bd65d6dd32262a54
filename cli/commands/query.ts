import { SqlService } from "../../proto/gen/tma1/v1/sql_pb.ts";
import { UserError } from "../../shared/errors.ts";
import { askServer } from "../ask_server.ts";
import { type Command, parseFlags, refuseBoth } from "../command.ts";
import { printCsv, printJson, printTable } from "../output/print.ts";

const flags = {
  json: { type: "boolean", help: "Print an array with one object for each row" },
  csv: { type: "boolean", help: "Print CSV with a header line" },
} as const;

export default {
  usage: "[flags] <sql>",
  description:
    "Runs one read-only SQL statement on the running server. With no statement, or `-`, it is read from standard input.\nTimes are in UTC.",
  flags,
  examples: [
    'tma1 query "SHOW TABLES"',
    'tma1 query "DESCRIBE tma1_llm_calls"',
    'tma1 query "SELECT model, round(sum(cost_usd), 2) AS usd FROM tma1_llm_calls GROUP BY model"',
    "tma1 query --csv < report.sql > report.csv",
  ],

  async run(args: string[]): Promise<void> {
    // A statement that opens with a comment looks like a flag.
    const { values, positionals } = parseFlags(args.map((arg) => /^--[^=]*\s/.test(arg) ? ` ${arg}` : arg), flags, 1);
    refuseBoth(values, "json", "csv");
    const sql = await statementFrom(positionals[0]);
    const result = await askServer(SqlService, (client) => client.runQuery({ sql }));

    const names = result.columns.map(({ name }) => name);
    const rows = result.rows.map((row): unknown[] => JSON.parse(row));
    if (values.csv) await printCsv(names, rows);
    else if (values.json) {
      const keys = distinct(names);
      await printJson(rows.map((row) => Object.fromEntries(keys.map((key, at) => [key, row[at]]))));
    } else {
      const columns = result.columns.map(({ name, type }) => ({ title: name, numeric: /^(?:U?Int|Float)/.test(type) }));
      await printTable(columns, rows.map((row) => row.map((cell) => cell ?? "NULL")));
    }
    if (result.truncated) console.error(`The result is too large, so these are only its first ${rows.length} rows.`);
  },
} satisfies Command;

async function statementFrom(argument: string | undefined): Promise<string> {
  const piped = argument === "-" || argument === undefined && !Deno.stdin.isTerminal();
  const sql = piped ? await new Response(Deno.stdin.readable).text() : argument;
  if (!sql?.trim()) throw new UserError('Give a statement, such as: tma1 query "SHOW TABLES"');
  return sql;
}

/** An object cannot hold one key twice, so the second `id` becomes `id_2`. */
function distinct(names: string[]): string[] {
  const keys = new Set<string>();
  for (const name of names) {
    let key = name;
    for (let nth = 2; keys.has(key); nth++) key = `${name}_${nth}`;
    keys.add(key);
  }
  return [...keys];
}
