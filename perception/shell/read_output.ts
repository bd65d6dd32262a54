import { inline, withoutEscapes } from "../inline.ts";

/** A place that an error points at. */
export interface ErrorSite {
  /** As printed, so often relative. */
  path: string;
  line?: number;
  message: string;
}

export interface Diagnosis {
  /** True if the text shows a failed build or test, whatever the exit code was. */
  showsFailure: boolean;
  /** The line that best says what went wrong. */
  error?: string;
  sites: ErrorSite[];
  failedTests: string[];
}

const MAX_LINE = 300;
const MAX_ITEMS = 20;

const VERDICT =
  /\berror TS\d+|^error(\[E\d+\]|: could not compile)|:\d+: (fatal )?error\b|^(--- )?FAIL(ED)?\b|\b[1-9]\d* (failed|failing|failures?)\b|^(#|ℹ) fail [1-9]|^BUILD FAIL|^make.*\*\*\*|^\*\* \(\w*Error\)|^npm (ERR!|error) |\([1-9]\d* errors?,/;
const ERROR = /\berror\b|[a-z](Error|Exception)\b|^E {2,}\S|\bpanic(ked)?\b|\bfatal\b|^\S+:\d+:\d+: /i;
const TROUBLE = /\bfail|not found|cannot |denied|no such/i;
const NOT_THE_CAUSE = /^(exit code|command failed|npm (ERR!|error)|>|\$|[✓✔]|ok\b|PASS)|\bwarning\b|\b0 (errors|fail)/i;
const SITE =
  /(?:^|[\s("'[])(?:file:\/\/)?((?:[a-z]:)?[\p{L}\p{N}_@./\\-]+\.[a-z]\w{0,5})(?:(?:[:(]|", line )(\d+))?/giu;
const FAILED_TEST = [
  /^--- FAIL: (\S+)/,
  /^FAILED (\S+::\S+)/,
  /^(?:FAIL|ERROR): (\w+ \(\S+\))/,
  /^(?:test )?(.+) \.\.\. FAILED/,
  /^● (.+ › .+)/,
  /^FAIL +(\S+ > .+)/,
  /^(?:[✕×✖✗]|\(fail\)|not ok \d+ -) (?!failing tests|\d+ problem)(.+?)(?: [([]?[\d.]+ ?m?s[)\]]?)?$/,
  /^\d+\) (test .+)/,
  /^rspec (\S+)/,
];

/** Reads what a build or a test printed. */
export function readOutput(output: string): Diagnosis {
  const lines = withoutEscapes(output).split(/[\r\n]+/).map((line) => line.trim().slice(0, MAX_LINE));
  const causes = lines.filter((line) => line !== "" && !NOT_THE_CAUSE.test(line));
  const error = causes.find((line) => ERROR.test(line)) ?? causes.find((line) => TROUBLE.test(line)) ?? causes.at(-1);
  const failedTests = lines.flatMap((line) => FAILED_TEST.flatMap((pattern) => pattern.exec(line)?.[1] ?? []));
  return {
    showsFailure: lines.some((line) => VERDICT.test(line)),
    error: error === undefined ? undefined : inline(error, 160),
    sites: errorSites(lines),
    failedTests: [...new Set(failedTests)].slice(0, MAX_ITEMS),
  };
}

/** A file counts on an error's own line, or with a line number just below one. */
function errorSites(lines: string[]): ErrorSite[] {
  const sites: ErrorSite[] = [];
  let heading: string | undefined;
  for (const text of lines) {
    if (sites.length >= MAX_ITEMS) break;
    if (NOT_THE_CAUSE.test(text)) {
      if (/\bwarning\b/i.test(text)) heading = undefined;
      continue;
    }
    const isError = ERROR.test(text);
    for (const [, path = "", line] of text.matchAll(SITE)) {
      const message = isError ? text : line === undefined ? undefined : heading;
      if (message !== undefined) {
        sites.push({ path, line: line ? Number(line) : undefined, message: inline(message, 160) });
      }
    }
    if (isError) heading = text;
  }
  return sites;
}
