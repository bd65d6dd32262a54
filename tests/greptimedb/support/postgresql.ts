/** Real PostgreSQL on the other end of the wire client, with tables that behave as GreptimeDB's keyed ones do. */
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import postgres from "postgres";
import { storedColumns } from "../../../store/greptimedb/schema.ts";
import { columnName } from "../../../store/sql.ts";
import type { Table } from "../../../store/table.ts";
import { TABLES } from "../../../store/tables.ts";
import { eventually, freePort } from "../../support/server.ts";

export const PASSWORD = "p@ss/w0rd:secret";
const DEBIAN = "/usr/lib/postgresql";
const TYPES = {
  text: "text",
  longText: "text",
  integer: "bigint",
  float: "double precision",
  boolean: "boolean",
  time: "timestamp(3)",
  nanos: "timestamp(6)",
};

/** What GreptimeDB does with a parameter or a cast by itself. */
const CONVERSIONS = `
  CREATE FUNCTION from_nanos(bigint) RETURNS timestamp IMMUTABLE
    RETURN timestamp 'epoch' + ($1 / 1000000000) * interval '1 second' + ($1 % 1000000000 / 1000) * interval '1 microsecond';
  CREATE CAST (bigint AS timestamp) WITH FUNCTION from_nanos AS IMPLICIT;
  CREATE FUNCTION to_millis(timestamp) RETURNS bigint IMMUTABLE RETURN floor(extract(epoch FROM $1) * 1000);
  CREATE CAST (timestamp AS bigint) WITH FUNCTION to_millis;
  CREATE FUNCTION from_bytes(bytea) RETURNS text STABLE RETURN convert_from($1, 'UTF8');
  CREATE CAST (bytea AS text) WITH FUNCTION from_bytes AS ASSIGNMENT`;

/** GreptimeDB's catalogue also says which of its engines holds each table. */
const CATALOGUE = `
  ALTER VIEW information_schema.tables RENAME TO plain_tables;
  CREATE VIEW information_schema.tables AS
    SELECT *, CASE WHEN table_name LIKE 'tma1%' THEN 'mito' ELSE 'metric' END AS engine FROM information_schema.plain_tables`;

export class PostgreSql {
  readonly port = freePort();
  readonly folder = Deno.makeTempDirSync({ prefix: "tma1-postgresql-" });
  readonly certificate = join(this.folder, "server.crt");
  /** PostgreSQL refuses to run as root. */
  readonly #as = Deno.uid() === 0 ? { uid: 65534, gid: 65534 } : {};
  #process?: Deno.ChildProcess;

  /** The user `tma1` needs `PASSWORD`, sent in the clear as to GreptimeDB, for every database but `public`. */
  static async start() {
    const server = new PostgreSql();
    const { folder, port, certificate } = server;
    const [data, key, access] = ["data", "server.key", "access.conf"].map((name) => join(folder, name));
    if (server.#as.uid) Deno.chownSync(folder, server.#as.uid, server.#as.gid);
    await server.#run(program("initdb"), ["-D", data!, "-U", "admin", "-E", "UTF8", "--no-locale", "--no-sync"]);
    await server.#run("openssl", [
      ..."req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost".split(" "),
      ...["-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=critical,CA:FALSE"],
      ...["-keyout", key!, "-out", certificate],
    ]);
    Deno.writeTextFileSync(access!, "host all admin all trust\nhost public all all trust\nhost all all all password\n");
    const settings = {
      port,
      listen_addresses: "127.0.0.1",
      unix_socket_directories: "",
      hba_file: access,
      fsync: "off",
      timezone: "Asia/Kathmandu",
      ssl: "on",
      ssl_cert_file: certificate,
      ssl_key_file: key,
    };
    const args = ["-D", data!, ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`)];
    server.#process = new Deno.Command(program("postgres"), { args, cwd: folder, stderr: "null", ...server.#as })
      .spawn();
    await eventually(() => server.query("postgres", "SELECT 1").catch(() => false), "PostgreSQL to start");
    await server.query("postgres", `CREATE USER tma1 SUPERUSER PASSWORD '${PASSWORD}'`);
    return server;
  }

  /** With every table of the store, in a schema of its own name, as `information_schema` shows it in GreptimeDB. */
  async createDatabase(name: string, tables: readonly Table[] = TABLES) {
    await this.query("postgres", `CREATE DATABASE ${name}`);
    await this.query("postgres", `ALTER DATABASE ${name} SET search_path = ${name}`);
    await this.query(
      name,
      [`CREATE SCHEMA IF NOT EXISTS ${name}`, CONVERSIONS, CATALOGUE, ...tables.map(keyedTable)].join(";"),
    );
  }

  /** By a client of the test's own, so that it does not check the wire client against itself. */
  async query(database: string, text: string) {
    const client = postgres({ host: "127.0.0.1", port: this.port, user: "admin", database, max: 1, onnotice() {} });
    return [...await client.unsafe(text).finally(() => client.end())];
  }

  async [Symbol.asyncDispose]() {
    this.#process?.kill("SIGQUIT");
    await this.#process?.status;
    await Deno.remove(this.folder, { recursive: true });
  }

  async #run(command: string, args: string[]) {
    const { success, stderr } = await new Deno.Command(command, { args, cwd: this.folder, ...this.#as }).output();
    if (!success) throw new Error(new TextDecoder().decode(stderr));
  }
}

/** A row with the key and the time of another takes its place. */
function keyedTable(table: Table) {
  const [{ name, key }, columns] = [table, storedColumns(table)];
  const identity = [...key.map(columnName), "ts"].map((column) => `"${column}"`);
  return `CREATE TABLE ${name} (${columns.map((column) => `"${column.name}" ${TYPES[column.type]}`)});
    CREATE INDEX ON ${name} (${identity});
    CREATE FUNCTION ${name}_overwrite() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      DELETE FROM ${name} WHERE (${identity}) = (${identity.map((column) => `NEW.${column}`)}); RETURN NEW; END $$;
    CREATE TRIGGER overwrite BEFORE INSERT ON ${name} FOR EACH ROW EXECUTE FUNCTION ${name}_overwrite()`;
}

/** Debian keeps the server's programs off PATH. */
function program(name: string) {
  return existsSync(DEBIAN) ? join(DEBIAN, readdirSync(DEBIAN).sort().at(-1)!, "bin", name) : name;
}
