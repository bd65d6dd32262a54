export interface Finding {
  /** An `error` means that something is not being recorded or told. A `note` may be as the user wants it. */
  severity: "error" | "note";
  problem: string;
  /** A command, or a sentence if no command will do. */
  fix: string;
}

export function error(problem: string, fix: string): Finding {
  return { severity: "error", problem, fix };
}

export function note(problem: string, fix: string): Finding {
  return { severity: "note", problem, fix };
}
