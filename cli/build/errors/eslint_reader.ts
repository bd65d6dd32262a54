import { errorAt, type ErrorReader } from "./error_reader.ts";

/** ESLint prints a file's absolute path, then a row for each of its problems. */
export function eslintReader(): ErrorReader {
  let file: string | undefined;
  return (line) => {
    if (/^\S/.test(line)) file = /^(?:\/|[A-Z]:\\)/.test(line) ? line : undefined;
    const [, number, problem] = (file && /^\s+(\d+):\d+\s+error\s+(.+)/.exec(line)) || [];
    return file && number ? [errorAt(file, number, problem?.replace(/ {2,}(\S+)$/, " ($1)"))] : undefined;
  };
}
