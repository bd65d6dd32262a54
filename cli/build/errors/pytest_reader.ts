import { errorAt, type ErrorReader, isLibrary } from "./error_reader.ts";

const FRAME = /^(\S.*\.py):(\d+):(?: in \S+| [\w.]+)?$|^E +File "(.+)", line (\d+)/;

/** Each failure is a titled section. Its place is the last frame in the user's code, and its `E` lines say why. */
export function pytestReader(): ErrorReader {
  let open: { title: string; file?: string; number?: string; reason?: string } | undefined;
  return (line) => {
    const title = /^_+ ([^_].*) _+$/.exec(line)?.[1];
    if (title !== undefined || (open && /^(?:={3,}|-{3,} Captured) |^\d+ (?:failed|error)/.test(line))) {
      const closed = open;
      open = title === undefined ? undefined : { title };
      const { file, number, reason } = closed ?? {};
      return file && number && reason ? [errorAt(file, number, closed?.title, reason)] : undefined;
    }
    if (!open) return undefined;
    const [file, number] = FRAME.exec(line)?.slice(1).filter(Boolean) ?? [];
    if (file && !isLibrary(file)) Object.assign(open, { file, number });
    const reason = file ? undefined : /^E +(\S.*)/.exec(line)?.[1];
    if (reason && (!open.reason || /^[\w.]*(?:Error|Exception): /.test(reason))) open.reason = reason;
  };
}
