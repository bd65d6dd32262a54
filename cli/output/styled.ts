import { styleText } from "node:util";

export type Style = Parameters<typeof styleText>[0];

/** Plain in a pipe or a file, and under `NO_COLOR`. */
export function styled(style: Style, text: string): string {
  return Deno.stdout.isTerminal() && !Deno.noColor ? styleText(style, text) : text;
}
