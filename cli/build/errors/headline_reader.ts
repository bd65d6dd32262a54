import { errorAt, type ErrorReader, isLibrary } from "./error_reader.ts";

/** A way to print an error as a headline, with its place further down. */
interface Format {
  /** Captures the fault. */
  headline: RegExp;
  /** Captures the file and the line. */
  place: RegExp;
  /** How many lines below the headline the place may be. */
  reach: number;
  /** True when the headline only names a test, and the next line says what went wrong. */
  explained?: boolean;
}

const FORMATS: Record<string, Format> = {
  cargo: { headline: /^(error(?:\[E\d+\])?: .+)/, place: /^\s*--> (.+):(\d+):\d+$/, reach: 2 },
  deno: { headline: /^(TS\d+ \[ERROR\]: .+)/, place: /^ {4}at (file:.+):(\d+):\d+$/, reach: 10 },
  goPanic: { headline: /^(panic: .+)/, place: /^\t(.+\.go):(\d+)/, reach: 40 },
  rolldown: { headline: /^\s*\[[\w:-]+\] (.+)/, place: /^\s*╭─\[ ?(.+):(\d+):\d+ ?\]$/, reach: 1 },
  esbuild: { headline: /^\s*[✘X] \[ERROR\] (.+)/, place: /^\s+(\S.*):(\d+):\d+:$/, reach: 2 },
  vite: {
    headline: /(?:\[vite\] Internal server error:|^error during build:|^\[vite[:\w-]*\])(.*)/,
    place: /^\s*[Ff]ile: (.+?):(\d+):\d+/,
    reach: 4,
  },
  jest: {
    headline: /^ {2}● (?!Console$)(.+)/,
    place: /^\s+at (?:[^(]*\()?([^()].*):(\d+):\d+\)?$/,
    reach: 500,
    explained: true,
  },
  vitest: { headline: /^ FAIL {2}(.+ [>[] .+)/, place: /^ ❯ (?:\S+ )?(\S+):(\d+):\d+$/, reach: 500, explained: true },
};

export function headlineReaders(): ErrorReader[] {
  return Object.values(FORMATS).map(headlineReader);
}

function headlineReader({ headline, place, reach, explained }: Format): ErrorReader {
  let open: { fault: string; detail?: string; linesLeft: number } | undefined;
  return (line) => {
    const fault = headline.exec(line)?.[1];
    if (fault !== undefined) open = { fault, linesLeft: reach };
    if (fault !== undefined || !open || open.linesLeft-- <= 0) return undefined;
    const [, file, number] = place.exec(line) ?? [];
    if (!file || !number || isLibrary(file)) {
      if (explained || open.fault === "") open.detail ||= line.trim();
      return undefined;
    }
    open.linesLeft = 0;
    // Vite repeats the place of an error that esbuild has already printed in full.
    if (/ failed with \d+ errors?:$/.test(open.fault || (open.detail ?? ""))) return undefined;
    return [errorAt(file, number, open.fault, open.detail)];
  };
}
