/** What a line says about a watcher's current rebuild. `reloaded` means that a dev server took up a changed file. */
export type Sign = "started" | "passed" | "failed" | "reloaded";

const WATCHERS: Record<string, Partial<Record<Sign, RegExp>>> = {
  tsc: {
    started: /Starting (?:incremental )?compilation/,
    passed: /Found 0 errors\. Watching for file changes/,
    failed: /Found \d+ errors?\. Watching for file changes/,
  },
  vite: {
    started: /build started\.\.\.$/,
    passed: /\bbuilt in [\d.]+ ?m?s\.$|VITE v\S+ +ready in /,
    failed: /(?:Build|Transform) failed with \d+ errors?:|\[vite\] Internal server error:/,
    reloaded: /\[vite\] (?:\(\w+\) )?(?:hmr update|page reload) /,
  },
  vitest: {
    started: / RERUN {2}/,
    passed: / PASS {2}Waiting for file changes/,
    failed: / FAIL {2}Tests failed\. Watching for file changes/,
  },
  jest: { failed: /Test Suites: \d+ failed/, passed: /Test Suites: .*\d+ passed/ },
  pytest: {
    started: /^=+ test session starts =+$/,
    failed: /^(?:=+ )?(?:\d+ \w+, )*\d+ (?:failed|errors?)\b.* in [\d.]+s/,
    passed: /^(?:=+ )?\d+ passed\b.* in [\d.]+s/,
  },
  cargoWatch: {
    started: /^\[Running '/,
    passed: /^\[Finished running\. Exit status: 0\]/,
    failed: /^\[Finished running\. Exit status: \d+\]/,
  },
  watchexec: { started: /^\[Running: /, passed: /^\[Command was successful/, failed: /^\[Command exited with / },
  nodemon: { started: /\[nodemon\] starting /, passed: /\[nodemon\] clean exit/, failed: /\[nodemon\] app crashed/ },
};

const PATTERNS = Object.entries(WATCHERS).flatMap(([watcher, signs]) =>
  Object.entries(signs).map(([sign, pattern]) => ({ watcher, sign: sign as Sign, pattern }))
);
const ANY_SIGN = new RegExp(PATTERNS.map(({ pattern }) => pattern.source).join("|"));

export function watcherSign(line: string): { watcher: string; sign: Sign } | undefined {
  return ANY_SIGN.test(line) ? PATTERNS.find(({ pattern }) => pattern.test(line)) : undefined;
}
