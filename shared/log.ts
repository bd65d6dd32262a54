import { appendToLog } from "./log_file.ts";
import { redact, redactValue } from "./redact.ts";
import { LOG_LEVELS, type LogLevel } from "./settings.ts";

type Fields = Record<string, string | number | boolean | undefined>;

/** The service sets it. The JSON lines then go there, in place of standard output. */
export const LOG_FILE: string | undefined = Deno.env.get("TMA1_LOG_FILE") || undefined;

let threshold = LOG_LEVELS.indexOf("info");
let besideResult = false;

/** Holds for the calling thread. */
export function setLogLevel(level: LogLevel): void {
  threshold = LOG_LEVELS.indexOf(level);
}

/** For a command whose standard output is its result: the calling thread writes sentences to standard error. */
export function logBesideResult(): void {
  besideResult = true;
}

/** Writes a sentence for a person at a terminal, and a JSON line for anything else. */
export function log(level: LogLevel, message: string, fields: Fields = {}): void {
  if (LOG_LEVELS.indexOf(level) < threshold) return;
  [message, fields] = [redact(message), redactValue(fields)];
  if (!besideResult && (LOG_FILE || !Deno.stdout.isTerminal())) {
    const line = JSON.stringify({ time: new Date().toISOString(), level, message, ...fields });
    return LOG_FILE ? appendToLog(LOG_FILE, line) : console.log(line);
  }
  const details = Object.entries(fields).map(([name, value]) => value === undefined ? "" : ` ${name}=${value}`);
  console[besideResult ? "error" : "log"]("%s", `${level === "info" ? "" : `${level}: `}${message}${details.join("")}`);
}
