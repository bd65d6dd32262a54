import { join } from "node:path";
import { messageOf, UserError } from "./errors.ts";
import { hostAndPort, reachableHost } from "./hosts.ts";
import { lifetime } from "./lifetime.ts";
import { type Environment, stateDir } from "./paths.ts";

export const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

const LLM_PROVIDERS = ["anthropic", "openai"] as const;

export const STORAGES = ["embedded", "greptimedb"] as const;
/** In the order of their default numbers. */
export const GREPTIMEDB_PORTS = ["http", "grpc", "mysql", "postgres"] as const;
export type GreptimePort = (typeof GREPTIMEDB_PORTS)[number];

export interface Settings {
  host: string;
  port: number;
  /** Required of every caller from another machine. */
  token?: string;
  dataDir: string;
  /** Set by `serve --demo` alone: what the store holds is made up. */
  demo?: boolean;
  logLevel: LogLevel;
  disableInjection: boolean;
  /** Keeps the context block in `.tma1-context.md` at the top of each live checkout. */
  enableFileCallback: boolean;
  /** Answers every finished tool call, to show that replies reach the model mid-turn. */
  debugPostToolUse: boolean;
  /** The kinds of the anomaly rules that are turned off. */
  disabledRules: string[];
  /** In tokens. Without it, context pressure is a share of the model's window. */
  contextPressureThreshold?: number;
  /** How many of the user's SQL statements may run at once. */
  queryConcurrency: number;
  /** How long anything is kept. Without it, for ever. */
  dataTtlMs?: number;
  /** For the review of prompts, which runs only when the user asks for it. */
  llmApiKey?: string;
  llmProvider: (typeof LLM_PROVIDERS)[number];
  llmModel?: string;
  /** What this machine is called in the `host` column. */
  machineName?: string;
  storage: (typeof STORAGES)[number];
  /** An external GreptimeDB, password included. Without it, tma1 runs one. */
  databaseUrl?: string;
  databaseHttpUrl?: string;
  /** `user:password` of its read-only user. */
  databaseReader?: string;
  /** Of the GreptimeDB that tma1 runs. */
  greptimedbPorts: Partial<Record<GreptimePort, number>>;
  greptimedbVersion?: string;
  /** Where its releases are downloaded from. */
  greptimedbMirror?: string;
  /** How much may wait on disk while the database is down. */
  spoolMb: number;
}

/** Reads one setting's text, or throws what it should have been. */
type Parser<Value> = (text: string) => Value;

/**
 * Each setting `name` comes from the variable `TMA1_NAME`, else from `settings.json` in the data folder.
 *
 * @param unsaved is read as if it stood in that file.
 * @throws {UserError} naming the setting that is wrong and what it should be.
 */
export function loadSettings(env: Environment = Deno.env.toObject(), unsaved: Record<string, unknown> = {}): Settings {
  const dataDir = stateDir(env, "TMA1_DATA_DIR", ".tma1");
  const saved = { ...readSaved(settingsPath(dataDir)), ...unsaved };

  function read<Value>(name: string, parse: Parser<Value>): Value | undefined {
    const variable = variableOf(name);
    const text = (env[variable] || String(saved[name] ?? "")).trim();
    try {
      return text === "" ? undefined : parse(text);
    } catch (error) {
      const file = name in unsaved ? "" : ` in ${settingsPath(dataDir)}`;
      const place = env[variable] ? variable : `"${name}"${file}`;
      throw new UserError(`${place} must be ${messageOf(error)}, but it is "${text}".`);
    }
  }

  const databaseUrl = read("database_url", String);
  return {
    host: read("host", String) ?? "127.0.0.1",
    port: read("port", integer(1, 65535)) ?? 14318,
    token: read("token", String),
    dataDir,
    logLevel: read("log_level", oneOf(LOG_LEVELS)) ?? "info",
    disableInjection: read("disable_injection", flag) ?? false,
    enableFileCallback: read("enable_file_callback", flag) ?? false,
    debugPostToolUse: read("debug_posttooluse", flag) ?? false,
    disabledRules: read("disabled_rules", (text) => text.split(/[\s,]+/).filter(Boolean)) ?? [],
    contextPressureThreshold: read("context_pressure_threshold", integer(1, 100_000_000)),
    dataTtlMs: read("data_ttl", lifetime),
    queryConcurrency: read("query_concurrency", integer(1, 32)) ?? 4,
    llmApiKey: read("llm_api_key", String),
    llmProvider: read("llm_provider", oneOf(LLM_PROVIDERS)) ?? "anthropic",
    llmModel: read("llm_model", String),
    machineName: read("machine_name", String),
    storage: read("storage", oneOf(STORAGES)) ?? (databaseUrl ? "greptimedb" : "embedded"),
    databaseUrl,
    databaseHttpUrl: read("database_http_url", String),
    databaseReader: read("database_reader", String),
    greptimedbPorts: Object.fromEntries(
      GREPTIMEDB_PORTS.map((name) => [name, read(`greptimedb_${name}_port`, integer(1, 65535))]),
    ),
    greptimedbVersion: read("greptimedb_version", releaseTag),
    greptimedbMirror: read("greptimedb_mirror", String),
    spoolMb: read("spool_mb", integer(1, 1_000_000)) ?? 256,
  };
}

/** The environment variable of a key in `settings.json`. */
export function variableOf(key: string): string {
  return `TMA1_${key.toUpperCase()}`;
}

export function settingsPath(dataDir: string): string {
  return join(dataDir, "settings.json");
}

/** Where a program on this machine reaches the server. */
export function serverUrl({ host, port }: Pick<Settings, "host" | "port">): string {
  return `http://${hostAndPort({ host: reachableHost(host), port })}`;
}

/** Where a person on this machine opens the dashboard. */
export function dashboardUrl(settings: Pick<Settings, "host" | "port">): string {
  return serverUrl(settings).replace("//127.0.0.1:", "//localhost:");
}

export function readSaved(path: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(new TextDecoder().decode(Deno.readFileSync(path)).trim() || "{}") };
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return {};
    throw new UserError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

function integer(min: number, max: number): Parser<number> {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new Error(`a whole number from ${min} to ${max}`);
  };
}

function oneOf<Choice extends string>(choices: readonly Choice[]): Parser<Choice> {
  return (text) => {
    const choice = choices.find((choice) => choice === text.toLowerCase());
    if (choice === undefined) throw new Error(`one of ${choices.join(", ")}`);
    return choice;
  };
}

/** `latest` is the release that this version of tma1 pins. */
function releaseTag(text: string): string | undefined {
  if (/^v?\d+\.\d+\.\d+(-[\w.-]+)?$/.test(text)) return text.replace(/^v?/, "v");
  if (text !== "latest") throw new Error("a release's tag, such as v1.1.4");
}

function flag(text: string): boolean {
  return ["1", "true"].includes(oneOf(["1", "0", "true", "false"])(text));
}
