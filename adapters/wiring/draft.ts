import { messageOf, UserError } from "../../shared/errors.ts";
import { type FileChange, missingFolder } from "./apply_changes.ts";
import { isBlank } from "./config_file.ts";
import type { Receipt } from "./receipts.ts";
import { isLink, type TextFile } from "./text_file.ts";
import type { FileEdit } from "./wiring.ts";

export interface Outcome {
  edit: FileEdit;
  /** False if the file was as it should be. */
  changed: boolean;
  /** Why it was left as it is. */
  obstacle?: string;
  /** What in the file keeps the agent from running hooks. */
  warning?: string;
}

/** One file in memory, as edits are applied to it or reverted. It keeps the file's receipt in step. */
export class Draft {
  readonly #bom: string;
  #text: string | undefined;
  #mode: number | undefined;

  constructor(private readonly before: TextFile, private readonly receipt: Receipt) {
    this.#bom = before.text?.startsWith("\uFEFF") ? "\uFEFF" : "";
    this.#text = before.text?.slice(this.#bom.length);
  }

  /** `adopt` is for a file that was edited before, by an install whose receipts are lost. */
  apply(edit: FileEdit, holder: string, adopt: boolean): Outcome {
    return this.#attempt(edit, adopt, (text, { holders, memo }) => {
      const obstacle = edit.obstacle?.(text, memo);
      if (obstacle) return { edit, changed: false, obstacle, warning: edit.warning?.(this.#bom + text) };
      if (this.#text === undefined) {
        this.receipt.blank = undefined;
        this.receipt.madeFolder ??= missingFolder(this.before.path);
      } else if (isBlank(text)) this.receipt.blank = text;

      this.#text = edit.apply(text, memo);
      this.#mode ??= edit.mode;
      this.receipt.edits[edit.purpose] = { holders: [...new Set([...holders, holder])], memo };
      return { edit, changed: this.#text !== text, warning: edit.warning?.(this.#bom + this.#text) };
    });
  }

  /** An edit stays for as long as another agent needs it. */
  revert(edit: FileEdit, holder: string, adopt: boolean): Outcome {
    return this.#attempt(edit, adopt, (text, { holders, memo }) => {
      const others = holders.filter((other) => other !== holder);
      if (others.length > 0) {
        this.receipt.edits[edit.purpose] = { holders: others, memo };
        return { edit, changed: false };
      }
      delete this.receipt.edits[edit.purpose];
      const reverted = edit.revert(text, memo);
      if (reverted === text) return { edit, changed: false };
      // A file with nothing left in it goes, unless it was found that way or a link would be left dangling.
      const remainder = this.receipt.blank ?? (isLink(edit.path) ? reverted : undefined);
      this.#text = isBlank(reverted) ? remainder : reverted;
      return { edit, changed: true };
    });
  }

  /** Whether the text shows the edit, whatever the receipt says. */
  shows(edit: FileEdit): boolean {
    return this.#attempt(edit, false, (text) => edit.revert(text, {}) !== text);
  }

  change(): FileChange {
    const text = this.#text === undefined ? undefined : this.#bom + this.#text;
    return { before: this.before, text, mode: this.#mode, madeFolder: this.receipt.madeFolder };
  }

  #attempt<Result>(
    edit: FileEdit,
    adopt: boolean,
    step: (text: string, held: Receipt["edits"][string]) => Result,
  ): Result {
    const text = this.#text ?? "";
    const held = this.receipt.edits[edit.purpose] ?? { holders: [], memo: {} };
    try {
      if (adopt) edit.adopt?.(text, held.memo);
      if (adopt) this.receipt.madeFolder ??= edit.likelyMadeFolder;
      return step(text, held);
    } catch (error) {
      throw new UserError(`Cannot edit ${edit.path}: ${messageOf(error)}. Nothing was changed.`, { cause: error });
    }
  }
}
