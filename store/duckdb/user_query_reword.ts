import { isBlank, tokensOf } from "../published/tokens.ts";

/** Rewords the published forms that no macro can stand for. The guard judges the result, not the original. */
export function reword(text: string): string {
  const tokens = tokensOf(text);
  const places = [...tokens.keys()].filter((place) => !isBlank(tokens[place]!));
  const word = (at: number): string | undefined => tokens[places[at] ?? -1]?.toLowerCase();
  const opened: number[] = [];
  for (let at = 0; at < places.length; at++) {
    if (word(at) === "(") opened.push(at);
    if (word(at) !== ")") continue;
    const callee = (opened.pop() ?? 0) - 1;
    if (word(callee) === "approx_percentile_cont") {
      tokens[places[callee]!] = word(at + 1) === "within" ? "percentile_cont" : "quantile_cont";
    } else if (word(callee) === "cast" && word(at - 2) === "as" && word(at - 1) === "bigint") {
      tokens[places[callee]!] = "to_bigint";
      tokens[places[at - 2]!] = tokens[places[at - 1]!] = "";
    }
  }
  return tokens.join("");
}
