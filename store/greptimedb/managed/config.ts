import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import * as v from "valibot";
import writeFileAtomic from "write-file-atomic";
import { messageOf, UserError } from "../../../shared/errors.ts";
import { reachableHost } from "../../../shared/hosts.ts";
import { GREPTIMEDB_PORTS, type GreptimePort, type Settings } from "../../../shared/settings.ts";
import DEFAULTS from "./standalone.toml" with { type: "text" };

export interface Listener {
  host: string;
  port: number;
}

export interface ManagedConfig {
  path: string;
  /** Without `mysql` if the file turns that off. */
  listeners: Record<Exclude<GreptimePort, "mysql">, Listener> & { mysql?: Listener };
}

const FIRST_PORT = 14000;
const Addr = v.optional(v.pipe(v.string(), v.regex(/^.+:\d+$/, "an address must be host:port")));
const Section = v.optional(v.object({ enable: v.optional(v.boolean()), addr: Addr, bind_addr: Addr }), {});
const Config = v.object({ http: Section, grpc: Section, mysql: Section, postgres: Section });

/** Reads GreptimeDB's configuration, and writes it first if there is none. @throws {UserError} if it cannot be read. */
export function managedConfig({ dataDir, greptimedbPorts }: Settings): ManagedConfig {
  const path = configPath(dataDir);
  if (!existsSync(path)) {
    Deno.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(path, DEFAULTS, { mode: 0o600 });
  }
  const config = parse(path);
  const listeners = GREPTIMEDB_PORTS.flatMap((name, index) => {
    const { enable, addr, bind_addr = addr ?? `127.0.0.1:${FIRST_PORT + index}` } = config[name];
    if (name === "mysql" && enable === false) return [];
    const [, host, port] = /^\[?(.+?)\]?:(\d+)$/.exec(bind_addr)!;
    return [[name, { host, port: greptimedbPorts[name] ?? Number(port) }]];
  });
  return { path, listeners: Object.fromEntries(listeners) };
}

/** Where a program on this machine finds a listener. */
export function reachable({ host, port }: Listener): Listener {
  return { host: reachableHost(host), port };
}

/** The Go implementation's file has the same name, other defaults, and maybe the path of its own data. */
function configPath(dataDir: string): string {
  const [usual, beside] = [join(dataDir, "config", "standalone.toml"), join(dataDir, "config", "standalone.tma1.toml")];
  const goRanHere = ["metadata", "wal"].some((folder) => existsSync(join(dataDir, "data", folder)));
  return goRanHere || existsSync(beside) ? beside : usual;
}

function parse(path: string): v.InferOutput<typeof Config> {
  try {
    return v.parse(Config, getStaticTOMLValue(parseTOML(new TextDecoder().decode(Deno.readFileSync(path)))));
  } catch (error) {
    throw new UserError(`Cannot read ${path}: ${messageOf(error)}. Correct it, or delete it to get the defaults back.`);
  }
}
