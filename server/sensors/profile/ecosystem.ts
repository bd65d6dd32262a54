import type { ProfileEvent } from "../../../perception/events.ts";

export type Stack = Partial<Omit<ProfileEvent, "kind" | "ts" | "project" | "keyFiles" | "topLevelDirs">>;

/** The top of a checkout. */
export interface Top {
  has(name: string): boolean;
  /** A manifest's text; empty if it is not there. */
  text(name: string): string;
}

export interface Ecosystem {
  /** Any of these marks a project as its own. */
  manifests: string[];
  describe(top: Top): Stack;
}

/** Those of `names` that stand in `text` as a whole dependency's name, outside comments. */
export function mentioned(text: string, names: string[]): string[] {
  const words = new Set(text.replace(/^\s*(?:#|\/\/).*/gm, "").toLowerCase().split(/[^\w-]+/));
  return names.filter((name) => words.has(name));
}
