import postgres from "postgres";
import { messageOf } from "../../shared/errors.ts";
import { hostAndPort } from "../../shared/hosts.ts";
import { inTime } from "../../shared/waiting.ts";
import { StoreUnavailable } from "../engine.ts";
import { fieldName } from "../sql.ts";
import type { Address } from "./address.ts";
import type { Parameter, Statement } from "./statement.ts";

const CONNECTIONS = 6;
const CONNECT_MS = 5000;
const STATEMENT_MS = 60_000;
/** Below the time after which routers and load balancers forget a connection. */
const IDLE_SECONDS = 45;

const OIDS = { boolean: 16, bytes: 17, integer: 20, text: 25, float: 701, time: 1114, numeric: 1700 };

/** The classes and codes of SQLSTATE that say nothing against the statement: it may succeed later. */
const PASSING = /^(?:08|25006|28|3D|42501|42704|42P01|5[3-8]|XX)/;
/** GreptimeDB has one code for a statement that it cannot plan, and for a scan that loses its node, disk or memory. */
const QUERY_FAILED = "P0000";
const UNPLANNABLE = /^(?:Failed to plan|Error during planning)/;

/** The library would give 64-bit integers as text, and read a time in this machine's zone. */
const TYPES = {
  number: { to: OIDS.float, from: [OIDS.integer, OIDS.float, OIDS.numeric], serialize: String, parse: parseNumber },
  time: { to: OIDS.time, from: [OIDS.time], serialize: (time: Date) => time.toISOString(), parse: parseTime },
};

type Client = postgres.Sql<{ number: number; time: never }>;

/** GreptimeDB's Postgres port. It connects when first used, and again after a failure. */
export class Wire {
  #client?: Promise<Client>;

  constructor(private readonly address: Address) {}

  /** @returns rows as `Reader.query` promises. @throws {StoreUnavailable} if the fault is not the statement's. */
  async run<Result>({ text, parameters }: Statement, timeoutMs = STATEMENT_MS): Promise<Result[]> {
    const pending = this.#client ??= this.#connect();
    try {
      const client = await pending;
      const values = parameters.map((parameter) => typed(client, parameter)) as postgres.ParameterOrJSON<never>[];
      const rows = await within(timeoutMs, client.unsafe(text, values).values());
      const fields = rows.columns?.map(({ name }) => fieldName(name));
      return rows.map((cells) =>
        Object.fromEntries(fields.map((field, at) => [field, cells[at] ?? undefined])) as Result
      );
    } catch (error) {
      const answered = error instanceof postgres.PostgresError;
      if (answered ? !mayPass(error) : isOfTheCaller(error)) throw error;
      // A connection that broke in mid-statement keeps stale state, so the whole pool is replaced.
      if (!answered && this.#client === pending) this.close();
      throw this.#unavailable(error);
    }
  }

  async close(): Promise<void> {
    const pending = this.#client;
    this.#client = undefined;
    await pending?.then((client) => client.end({ timeout: 0 }), () => {});
  }

  async #connect(): Promise<Client> {
    const { host, port, database, tls, writer } = this.address;
    const client = postgres({
      host: [host] as unknown as string,
      port: [port] as unknown as number,
      database,
      user: writer.user,
      password: () => writer.password,
      // The host is named so that a certificate is checked against it even if it is an IP address.
      ssl: tls ? { host, rejectUnauthorized: tls.verify, ca: tls.authority } : false,
      connection: { application_name: "tma1", TimeZone: "UTC" },
      max: CONNECTIONS,
      idle_timeout: IDLE_SECONDS,
      // A prepared statement keeps its plan even if its table is dropped.
      prepare: false,
      fetch_types: false,
      types: TYPES,
      onnotice: () => {},
    });
    try {
      await within(CONNECT_MS, client.unsafe("SELECT 1"));
      return client;
    } catch (error) {
      this.#client = undefined;
      await client.end({ timeout: 0 });
      throw error;
    }
  }

  #unavailable(error: unknown): StoreUnavailable {
    const { writer, tls } = this.address;
    const [server, code] = [`GreptimeDB at ${hostAndPort(this.address)}`, codeOf(error)];
    if (code.startsWith("28")) {
      return new StoreUnavailable(`${server} refused the password of the user "${writer.user}".`, code);
    }
    const handshake = tls && /tls|ssl|cert|corrupt message/i.test(`${code} ${messageOf(error)}`);
    const advice = handshake ? ". Check sslmode and sslrootcert in TMA1_DATABASE_URL" : "";
    return new StoreUnavailable(`Cannot use ${server}: ${messageOf(error) || code}${advice}.`, code);
  }
}

function typed(client: Client, { type, value }: Parameter): unknown {
  // GreptimeDB turns two apostrophes in a text parameter into one. It takes bytes for text, and leaves those alone.
  if (typeof value === "string" && value.includes("''")) {
    return client.typed(new TextEncoder().encode(value), OIDS.bytes);
  }
  return client.typed(value, OIDS[type]);
}

/** GreptimeDB ignores a request to cancel, so all that a caller can do is stop waiting. */
function within<Result>(timeoutMs: number, work: PromiseLike<Result>): Promise<Result> {
  return inTime(work, timeoutMs, () => new Error(`no answer in ${timeoutMs / 1000} s`));
}

function mayPass({ code, message }: postgres.PostgresError): boolean {
  return code === QUERY_FAILED ? !UNPLANNABLE.test(message) : PASSING.test(code);
}

function isOfTheCaller(error: unknown): boolean {
  return error instanceof RangeError || codeOf(error) === "MAX_PARAMETERS_EXCEEDED";
}

function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

function parseNumber(text: string): number {
  return Number(text.replace(/inf$/, "Infinity"));
}

/** Zone-less UTC text, with up to six decimals, as milliseconds. */
function parseTime(text: string): number {
  const [seconds, fraction = ""] = text.split(".");
  const micros = Number(fraction.padEnd(6, "0").slice(0, 6));
  return (Date.parse(`${seconds!.replace(" ", "T")}Z`) * 1000 + micros) / 1000;
}
