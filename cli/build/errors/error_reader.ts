/** An error that a tool printed. */
export interface BuildError {
  /** As printed. */
  file: string;
  line: number;
  /** One line that names the place and the fault. */
  message: string;
  /** A path whose last segments name the folder that `file` is in. */
  packagePath?: string;
}

/** Takes one stream's lines in turn, without colours, and returns the errors that each line completes. */
export type ErrorReader = (line: string) => BuildError[] | undefined;

export function errorAt(file: string, line: string, ...parts: (string | undefined)[]): BuildError {
  const message = [`${file}:${line}`, ...parts.map((part) => part?.trim()).filter(Boolean)].join(": ");
  return { file, line: Number(line), message };
}

/** Whether a stack frame lies in a library or a runtime, rather than in code that the user can fix. */
export function isLibrary(file: string): boolean {
  return /^node:|^<|(?:node_modules|site-packages|lib[\\/]python[\d.]*)[\\/]|\/(?:runtime|testing|pkg\/mod)\/.*\.go$/
    .test(file);
}
