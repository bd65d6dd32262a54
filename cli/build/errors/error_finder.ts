import type { BuildError } from "./error_reader.ts";
import { eslintReader } from "./eslint_reader.ts";
import { goTestReader } from "./go_test_reader.ts";
import { headlineReaders } from "./headline_reader.ts";
import { pytestReader } from "./pytest_reader.ts";
import { readOneLine } from "./read_one_line.ts";
import { rustPanicReader } from "./rust_panic_reader.ts";

/** Reads one stream in every format at once, because a script may run any of the tools. */
export function errorFinder(): (line: string) => BuildError[] | undefined {
  const readers = [
    readOneLine,
    ...headlineReaders(),
    eslintReader(),
    rustPanicReader(),
    goTestReader(),
    pytestReader(),
  ];
  return (line) => {
    let found: BuildError[] | undefined;
    for (const read of readers) {
      const errors = read(line);
      found ??= errors;
    }
    return found;
  };
}
