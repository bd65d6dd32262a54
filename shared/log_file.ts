/** Past this the file becomes `<name>.1`, in place of the one before, so the log never takes much more than twice it. */
const MAX_BYTES = 5 << 20;

/** Any thread may call it: each line is one append, and the file is never held open. */
export function appendToLog(path: string, line: string): void {
  try {
    Deno.writeTextFileSync(path, `${line}\n`, { append: true, mode: 0o600 });
    if (Deno.statSync(path).size > MAX_BYTES) Deno.renameSync(path, `${path}.1`);
  } catch {
    // A full disk, or a log folder that was cleared away, must not stop the server.
    console.error("%s", line);
  }
}
