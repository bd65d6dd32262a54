import { errorAt, type ErrorReader } from "./error_reader.ts";

/** A panic, which is how a Rust test fails, names its place and then its reason. */
export function rustPanicReader(): ErrorReader {
  let panic: string[] = [];
  return (line) => {
    const [, thread, file, number] = panic;
    panic = /^thread '(.+?)'(?: \(\d+\))? panicked at (.+):(\d+):\d+:$/.exec(line) ?? [];
    return file && number ? [errorAt(file, number, thread, line)] : undefined;
  };
}
