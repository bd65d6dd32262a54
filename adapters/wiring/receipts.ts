import { join } from "node:path";
import * as v from "valibot";
import { UserError } from "../../shared/errors.ts";
import type { FileChange } from "./apply_changes.ts";
import { readTextFile, type TextFile } from "./text_file.ts";

const Receipt = v.object({
  /** The file's text, if it existed with nothing in it. */
  blank: v.optional(v.string()),
  madeFolder: v.optional(v.string()),
  /** By purpose. `holders` are the state folders of the agents that need the edit. */
  edits: v.record(v.string(), v.object({ holders: v.array(v.string()), memo: v.record(v.string(), v.string()) })),
});
const ReceiptsJson = v.pipe(v.string(), v.parseJson(), v.record(v.string(), Receipt));

/** What `install` did to one file: enough to undo it exactly. It holds no copy, since settings can hold secrets. */
export type Receipt = v.InferOutput<typeof Receipt>;

/** The receipts in the data folder, by each file's real path. */
export class Receipts {
  readonly #file: TextFile;
  readonly #byPath: Record<string, Receipt>;

  /** @throws {UserError} if their file is damaged. */
  constructor(dataDir: string) {
    this.#file = readTextFile(join(dataDir, "installed.json"));
    const parsed = v.safeParse(ReceiptsJson, this.#file.text ?? "{}");
    if (!parsed.success) throw new UserError(`${this.#file.path} is damaged. Delete it and run this again.`);
    this.#byPath = parsed.output;
  }

  of(path: string): Receipt {
    // The keys are in the schema's order, so that saving what was read changes nothing.
    return this.#byPath[path] ??= { blank: undefined, madeFolder: undefined, edits: {} };
  }

  /** The files that hold an edit for an agent. */
  heldBy(holder: string): string[] {
    return Object.entries(this.#byPath)
      .filter(([, { edits }]) => Object.values(edits).some(({ holders }) => holders.includes(holder)))
      .map(([path]) => path);
  }

  /** The change that saves them. */
  change(): FileChange {
    const kept = Object.entries(this.#byPath).filter(([, { edits }]) => Object.keys(edits).length > 0);
    const text = kept.length > 0 ? `${JSON.stringify(Object.fromEntries(kept), null, 2)}\n` : undefined;
    return { before: this.#file, text, mode: 0o600 };
  }
}
