import { styleText } from "node:util";

/** Prints one line. It may quote a project's file, so control characters are shown and not obeyed. */
export function say(line: string, style?: Parameters<typeof styleText>[0]): void {
  const shown = line.replace(/\r$/, "").replace(/[^\P{Cc}\t]/gu, "\uFFFD");
  console.log("%s", style && Deno.stdout.isTerminal() && !Deno.noColor ? styleText(style, shown) : shown);
}
