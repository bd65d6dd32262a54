import { inline, withoutEscapes } from "../inline.ts";

/** A place that an error points at. */
export interface ErrorSite {
  /** As printed, so often relative. */
  path: string;
  line?: number;
  message: string;
  /** True for a linter's or a formatter's remark, whichever command ran it. */
  lint?: boolean;
}

export interface Diagnosis {
  /** True if the text shows a failed build or test, whatever the exit code was. */
  showsFailure: boolean;
  /** The line that best says what went wrong. */
  error?: string;
  /** Equal for runs that fail with the same errors, even on other lines or after another time. */
  signature: string;
  sites: ErrorSite[];
  failedTests: string[];
}

const MAX_LINE = 300;
const MAX_ITEMS = 20;
const MAX_SIGNATURE = 1000;
/** How many lines may lie between an error and its place. */
const NEAR = 3;

const VERDICT =
  /\berror TS\d+|^error(\[E\d+\]|: could not compile)|:\d+: (fatal )?error\b|^(--- )?FAIL(ED)?\b|\b[1-9]\d* (failed|failing|failures?)\b|^(#|ℹ) fail [1-9]|^[1-9]\d* fail$|exited with code [1-9]|^BUILD FAIL|^make.*\*\*\*|^\*\* \(\w*Error\)|^npm (ERR!|error) |\([1-9]\d* errors?,|^Found [1-9]\d* errors?\b/;
const PASSED_TEST = /^([✓✔√]|ok\b|\(pass\)|(--- )?PASS|=== RUN|# Subtest)|\.\.\. ok\b/;
const NAMED_PASS = /^([✓✔√]|ok \d+ -|\(pass\)|--- PASS:) |\.\.\. ok\b| PASSED\b/;
const ERROR =
  /\berror\b(?![./-]\w)|[a-z](Error|Exception)\b|^E {2,}\S|^panic:|panicked at|\bfatal\b|^\S+\.\w+:\d+:\d+:? /i;
/** The remarks of Biome, SwiftFormat, SwiftLint, Ruff and its kin, golangci-lint, and ESLint on one line. */
const LINT = [
  /^\S+\.\w+(:\d+:\d+)? ((lint|assist)\/\S+|format|organizeImports) .*━/,
  /^\S+\.swift:\d+:\d+: error: (\(\w+\) |.* Violation: )/,
  /^\S+\.pyi?:\d+:\d+: (?!E999)[A-Z]{1,5}\d{3,4}\b/,
  /^\S+\.go:\d+(:\d+)?: .* \((?!typecheck)[a-z][a-z\d_]+\)$/,
  /^\S+\.\w+:\d+:\d+: .* \[Error\/\S+\]$/,
];
const TROUBLE = /\bfail|not found|cannot |denied|no such/i;
const REMARK = /^\S+\.\w+:\d+: /;
/** Wrappers' last words, echoed commands, passes, warnings and quoted source. */
const NOT_THE_CAUSE =
  /^(exit code|command failed|npm (ERR!|error)|ERROR task failed|Error (Trace|Context):|[>$✓✔◇]|ok\b|\(pass\)|PASS|FAIL(\s+\S+\s+[\d.]+s)?$|\d+ ?[|│])|\bwarning\b|\d: note: |^Found \d+ errors?\.$|\b0 (errors|fail)|script ".*" exited/i;
/** It stands below quoted source, which may well hold the word `Error`. */
const UNDERLINE = /^~*\^[~^]*$/;
/** What a task runner or a logger puts before each line. */
const LABEL = /^(\[[a-z][\w:-]*\]|@?[\w/-]+:[a-z][\w-]*:) +/;
const SITE =
  /(?:^|[\s("'[])(?:file:\/\/)?((?:[a-z]:)?[\p{L}\p{N}_@./\\-]+\.[a-z]\w{0,5})(?:(?:[:(]|", line )(\d+))?/giu;
const FAILED_TEST = [
  /^--- FAIL: (\S+)/,
  /^FAILED (\S+::\S+)/,
  /^(?:FAIL|ERROR): (\w+ \(\S+\))/,
  /^(?:test )?(.+) \.\.\. FAILED/,
  /^● (.+ › .+)/,
  /^FAIL +(\S+ > .+)/,
  /^(?:[✕×✖✗]|\(fail\)|not ok \d+ -) (?!failing tests|\d+ problem|\(unnamed\))(.+?)(?: [([]?[\d.]+ ?m?s[)\]]?)?$/,
  /^\d+\) (test .+)/,
  /^rspec (\S+)/,
  /^(?:✘ +\d+ |\d+\) )?\[\w+\] › \S+ › (.+?)(?: \(\d.*\)| ─+)?$/,
];

/** Reads what a build or a test printed. */
export function readOutput(output: string): Diagnosis {
  const lines = linesOf(output);
  const causes = lines.filter((line, index) =>
    line !== "" && !NOT_THE_CAUSE.test(line) && !UNDERLINE.test(lines[index + 1] ?? "")
  );
  const error = [ERROR, ...LINT, TROUBLE, REMARK].flatMap((kind) => causes.find((line) => kind.test(line)) ?? [])[0] ??
    causes.at(-1);
  const failedTests = lines.filter(Boolean)
    // Below each ruled heading, Biome marks its remark as test runners mark a failed test.
    .filter((_, index, all) => !all[index - 1]?.endsWith("━━"))
    .flatMap((line) => FAILED_TEST.flatMap((pattern) => pattern.exec(line)?.[1] ?? []));
  return {
    showsFailure: failedTests.length > 0 || lines.some((line) => VERDICT.test(line) && !PASSED_TEST.test(line)),
    error: error === undefined ? undefined : inline(error, 160),
    signature: signatureOf([
      error ?? "",
      ...causes.filter((line) => ERROR.test(line) || REMARK.test(line)),
      ...failedTests,
    ]),
    sites: errorSites(lines),
    failedTests: [...new Set(failedTests)].slice(0, MAX_ITEMS),
  };
}

/** Whether the output names each of these tests as passed, whichever command had failed on them. */
export function showsPassed(output: string, tests: string[]): boolean {
  if (tests.length === 0 || tests.length >= MAX_ITEMS) return false;
  const passes = linesOf(output).filter((line) => NAMED_PASS.test(line)).map((line) => ` ${line} `);
  return tests.every((test) => passes.some((line) => line.includes(` ${test} `)));
}

function isLint(line: string): boolean {
  return LINT.some((pattern) => pattern.test(line));
}

function linesOf(output: string): string[] {
  return withoutEscapes(output).split(/[\r\n]+/).map((line) => line.trim().slice(0, MAX_LINE).replace(LABEL, ""));
}

function signatureOf(lines: string[]): string {
  const withoutNumbers = new Set(lines.map((line) => line.replace(/0x\w+|\d+/g, "")));
  return [...withoutNumbers].slice(0, MAX_ITEMS).join("\n").slice(0, MAX_SIGNATURE);
}

/** A file counts on an error's own line, or with a line number just below an error or, in a traceback, just above one. */
function errorSites(lines: string[]): ErrorSite[] {
  const isError = (line: string): boolean => (ERROR.test(line) || isLint(line)) && !NOT_THE_CAUSE.test(line);
  const sites: ErrorSite[] = [];
  for (const [index, text] of lines.entries()) {
    if (sites.length >= MAX_ITEMS) break;
    if (NOT_THE_CAUSE.test(text)) continue;
    const near = text.startsWith('File "')
      ? lines.slice(index, index + NEAR + 1)
      : lines.slice(Math.max(0, index - NEAR), index + 1).reverse();
    const message = near.find((line) => isError(line) || /\bwarning\b/i.test(line));
    if (message === undefined || !isError(message)) continue;
    const remark = { message: inline(message, 160), lint: isLint(message) };
    for (const [, path = "", line] of text.matchAll(SITE)) {
      if (line !== undefined) sites.push({ path, line: Number(line), ...remark });
      else if (message === text) sites.push({ path, ...remark });
    }
  }
  return sites;
}
