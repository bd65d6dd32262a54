import type { FileEdit } from "./wiring.ts";

/** A file that is wholly tma1's. */
export function ownFileEdit(purpose: string, path: string, text: string): FileEdit {
  return { purpose, path, apply: () => text, revert: () => "" };
}
