import { messageOf, UserError } from "../../shared/errors.ts";
import { isLoopback, withoutBrackets } from "../../shared/hosts.ts";
import type { Settings } from "../../shared/settings.ts";

export interface Login {
  user: string;
  password: string;
}

/** How to reach one database of a GreptimeDB server. */
export interface Address {
  host: string;
  /** The Postgres port. */
  port: number;
  database: string;
  tls?: { verify: boolean; authority?: string };
  /** Without a final slash. */
  httpUrl: string;
  writer: Login;
  /** Runs users' SQL and PromQL. */
  reader: Login;
}

const EXAMPLE = "postgres://user:password@host:4003/tma1";
const SSL_MODES = ["disable", "require", "verify-full"];

/** @throws {UserError} naming the part that is wrong. No message holds any of the URL's text, lest it be a password. */
export function externalAddress(
  settings: Pick<Settings, "databaseUrl" | "databaseHttpUrl" | "databaseReader">,
): Address {
  const url = URL.parse(settings.databaseUrl ?? "");
  if (!url?.hostname || !/^postgres(ql)?:$/.test(url.protocol)) refuse(`must look like ${EXAMPLE}`);
  if (`${url.pathname}${url.hash}`.includes("@") || url.hash) refuse("must have the signs in its password %-encoded");
  const database = url.pathname.slice(1) || "tma1";
  // GreptimeDB reads a hyphen as the end of a catalog's name.
  if (!/^[a-z_][a-z\d_]*$/.test(database)) refuse("must name its database in lower-case letters, digits and _");
  if (url.searchParams.keys().some((name) => !["sslmode", "sslrootcert"].includes(name))) {
    refuse("takes no options but sslmode and sslrootcert");
  }

  const tls = tlsOf(url);
  const writer = { user: decoded(url.username) || "tma1", password: decoded(url.password) };
  return {
    host: withoutBrackets(url.hostname),
    port: Number(url.port || 4003),
    database,
    tls,
    httpUrl: httpUrlOf(settings.databaseHttpUrl ?? `${tls ? "https" : "http"}://${url.hostname}:4000`),
    writer,
    reader: settings.databaseReader === undefined ? writer : readerOf(settings.databaseReader),
  };
}

/** GreptimeDB takes its password in the clear, so another machine is reached over verified TLS unless the URL says not. */
function tlsOf({ hostname, searchParams }: URL): Address["tls"] {
  const file = searchParams.get("sslrootcert");
  const mode = searchParams.get("sslmode") ?? (isLoopback(hostname) && !file ? "disable" : "verify-full");
  if (!SSL_MODES.includes(mode)) refuse(`must have one of these as its sslmode: ${SSL_MODES.join(", ")}`);
  if (mode === "disable") return undefined;
  try {
    return file ? { verify: true, authority: Deno.readTextFileSync(file) } : { verify: mode === "verify-full" };
  } catch (error) {
    refuse(`names an sslrootcert that cannot be read: ${messageOf(error)}`);
  }
}

function httpUrlOf(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search && !url.hash) {
    return url.href.replace(/\/$/, "");
  }
  throw new UserError("TMA1_DATABASE_HTTP_URL must look like https://host:4000, with no user or password in it.");
}

function readerOf(text: string): Login {
  const [, user, password] = /^([^:]+):(.*)$/.exec(text) ?? [];
  if (user === undefined || password === undefined) throw new UserError("TMA1_DATABASE_READER must be user:password.");
  return { user, password };
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    refuse("must have each % in its user and password written as %25");
  }
}

function refuse(reason: string): never {
  throw new UserError(`TMA1_DATABASE_URL ${reason}.`);
}
