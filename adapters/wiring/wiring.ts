import type { Environment } from "../../shared/paths.ts";
import type { Settings } from "../../shared/settings.ts";

/** How one agent is connected to tma1. It only describes edits: `planWiring` reads files and `applyChanges` writes them. */
export interface Wiring {
  /** The agent's name as people write it. */
  title: string;
  /** The program that starts it. */
  executable: string;
  /** Its state folder. Each such folder is wired separately. */
  home(env: Environment): string;
  edits(context: WiringContext): FileEdit[];
  /** The project files that it takes instructions from, in its order of preference. The last is made if none exists. */
  instructionFiles: string[];
  /** How many of tma1's hooks the agent holds back until the user trusts them. */
  untrustedHooks?(env: Environment): number;
}

export interface WiringContext {
  env: Environment;
  settings: Settings;
}

/** What an edit must remember from `apply` until `revert`. The edit fills it in, and it is saved for it. */
export type Memo = Record<string, string>;

/** One reversible change to one file's text. A missing file is the empty text. Each method throws if it cannot parse it. */
export interface FileEdit {
  /** Tells this edit from others to the same file, and names it to the user: `hooks`, `telemetry` and so on. */
  purpose: string;
  path: string;
  /** The permissions that the file must have. Otherwise it keeps its own. */
  mode?: number;
  /** If the receipt is lost, the folders up to this one go with the file, where it leaves them empty. */
  likelyMadeFolder?: string;
  /** What the user must do for a change to take effect. */
  followUp?: string;
  /** Why the edit must not be applied, if the user has something of their own in its place. */
  obstacle?(text: string, memo: Memo): string | undefined;
  /** Given the file's whole text, what it has that keeps the agent from running hooks: `has comments`, say. */
  warning?(text: string): string | undefined;
  /** Changes nothing the second time. */
  apply(text: string, memo: Memo): string;
  revert(text: string, memo: Memo): string;
  /** Rebuilds a lost memo from a text that is known to have been edited. */
  adopt?(text: string, memo: Memo): void;
}
