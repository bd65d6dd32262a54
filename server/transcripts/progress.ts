import { log } from "../../shared/log.ts";

const REPORT_EVERY_MS = 2000;
/** Less than this is a session going on, not an import. */
const IMPORT_BYTES = 4 << 20;

export interface TranscriptProgress {
  files: number;
  filesPending: number;
  bytesRead: number;
  bytesPending: number;
  brokenLines: number;
  unknownLines: number;
  unreadable: { path: string; error: string }[];
}

export function isImport({ bytesRead, bytesPending }: TranscriptProgress): boolean {
  return bytesRead + bytesPending >= IMPORT_BYTES;
}

/** Tells the user how one run of reading goes, if it is long enough to be worth telling. */
export class ImportLog {
  readonly #startedAt = performance.now();
  #reportedAt = -Infinity;

  constructor(private readonly progress: () => TranscriptProgress, private readonly isFirst: boolean) {}

  step(): void {
    if (performance.now() - this.#reportedAt < REPORT_EVERY_MS) return;
    const progress = this.progress();
    if (!isImport(progress)) return;
    const { bytesRead, bytesPending, filesPending } = progress;
    this.#reportedAt = performance.now();
    const percent = Math.floor(100 * bytesRead / (bytesRead + bytesPending));
    log("info", `Importing history, newest first: ${percent}% of ${megabytes(bytesRead + bytesPending)}`, {
      files_left: filesPending,
    });
  }

  end(): void {
    const { bytesRead, files, brokenLines } = this.progress();
    if (bytesRead < (this.isFirst ? 1 : IMPORT_BYTES)) return;
    const seconds = ((performance.now() - this.#startedAt) / 1000).toFixed(1);
    log("info", `Imported ${megabytes(bytesRead)} of history in ${seconds} s`, {
      files,
      broken_lines: brokenLines || undefined,
    });
  }
}

function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}
