import { type BuildError, errorAt, type ErrorReader } from "./error_reader.ts";

const MAX_TESTS = 200;

/**
 * `go test` prints what a test logged in the same form whether it passed or not: before the verdict with `-v`, else
 * after it. It gives bare file names, and their package only at the end.
 */
export function goTestReader(): ErrorReader {
  const lastLogged = new Map<string, BuildError>();
  const failed = new Set<string>();
  let test: string | undefined;
  return (line) => {
    const [, step, name] = /^(?:===| *---) (RUN|CONT|NAME|FAIL|PASS|SKIP):? +(\S+)/.exec(line) ?? [];
    if (name) test = name;
    if (test === undefined) return undefined;
    if (step === "FAIL" && failed.size < MAX_TESTS) failed.add(test);
    if (step === "PASS" || step === "SKIP") lastLogged.delete(test);

    const [, file, number, text] = /^ {4,}(\S+\.go):(\d+): ?(.*)/.exec(line) ?? [];
    if (file && number && lastLogged.size < MAX_TESTS) lastLogged.set(test, errorAt(file, number, test, text));

    const packagePath = /^(?:FAIL|ok) *\t(\S+)/.exec(line)?.[1];
    if (!packagePath) return undefined;
    const errors = [...failed].flatMap((name) => lastLogged.get(name) ?? []);
    lastLogged.clear();
    failed.clear();
    test = undefined;
    return errors.map((error) => ({ ...error, packagePath }));
  };
}
