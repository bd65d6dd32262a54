/** Takes `greptime standalone start`'s flags, notes how it was started, and leads its Postgres port to PostgreSQL. */
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Ports } from "./ports.ts";

const names = [
  "config-file",
  "data-home",
  "user-provider",
  "http-addr",
  "grpc-bind-addr",
  "mysql-addr",
  "postgres-addr",
];
const { values, positionals } = parseArgs({
  args: Deno.args,
  options: Object.fromEntries(names.map((name) => [name, { type: "string" as const }])),
  allowPositionals: true,
});
const portOf = (name: string) => Number(values[name]!.split(":").at(-1));
const note = (entry: object) =>
  Deno.writeTextFileSync(join(values["data-home"]!, "stand_in.jsonl"), `${JSON.stringify(entry)}\n`, { append: true });

Deno.addSignalListener("SIGTERM", () => {
  note({ stopped: Deno.pid });
  Deno.exit();
});
note({ started: Deno.pid, positionals, values });
await new Ports(Number(Deno.env.get("POSTGRESQL_PORT")), portOf("postgres-addr"), portOf("http-addr")).open();
