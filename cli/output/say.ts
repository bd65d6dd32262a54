import { type Style, styled } from "./styled.ts";

/** Prints one line. It may quote a project's file, so control characters are shown and not obeyed. */
export function say(line: string, style?: Style): void {
  const shown = line.replace(/\r$/, "").replace(/[^\P{Cc}\t]/gu, "\uFFFD");
  console.log("%s", style ? styled(style, shown) : shown);
}
