import type { BuildError } from "./error_reader.ts";

/** Each captures the file and the line. */
const FORMATS = [
  // tsc
  /^(.+?)\((\d+),\d+\): error \w+:/,
  /^(.+?):(\d+):\d+ - error TS\d+:/,
  // gcc, clang, esbuild and others that follow the GNU form
  /^(.+?\.\w+):(\d+)(?::\d+)?: (?:(?:fatal )?error(?:\[\w+\])?:|ERROR:|undefined reference)/,
  // go build and go vet; a program's own log lines have no column
  /^(?:vet: )?(\S.*?\.go):(\d+):\d+: /,
];

/** Reads the errors that name their place and their fault on one line. */
export function readOneLine(line: string): BuildError[] | undefined {
  if (!/\d\)?(?::| -) /.test(line)) return undefined;
  for (const format of FORMATS) {
    const [, file, number] = format.exec(line) ?? [];
    if (file) return [{ file: file.trim(), line: Number(number), message: line.trim() }];
  }
}
