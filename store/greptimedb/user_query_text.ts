import { identifier, type Sql } from "../sql.ts";
import { spelledOut } from "./statement.ts";
import { nameOf, outerPlaces } from "./user_query_guard.ts";
import { JSON_COLUMNS } from "./user_query_json.ts";

/**
 * A checked statement as it runs: the published tables that it names are its first CTEs, and it has a limit.
 *
 * @param views by their names in lower case.
 */
export function runnableText(checked: readonly string[], views: Map<string, Sql>, limit: number): string {
  const words = withJsonParsed(withLimit(checked, limit));
  const isDefinedAt = (at: number): boolean => /^as \($/i.test(words.slice(at + 1, at + 3).join(" "));
  const own = new Set(words.filter((_, at) => isDefinedAt(at)).map(nameOf));
  const tables = [...new Set(words.map(nameOf)).difference(own)].flatMap((name) => {
    const view = name && views.get(name.toLowerCase());
    return view ? `${spelledOut(identifier(name))} AS (${spelledOut(view)})` : [];
  });
  if (tables.length === 0) return words.join(" ");
  const [opening] = /^with(?: recursive)? /i.exec(words.join(" ")) ?? [""];
  const rest = words.join(" ").slice(opening.length);
  return opening ? `${opening}${tables.join(", ")}, ${rest}` : `WITH ${tables.join(", ")} ${rest}`;
}

/** The limit is the statement's own, because an outer query would undo its ORDER BY. */
function withLimit(words: readonly string[], limit: number): readonly string[] {
  const at = outerPlaces(words, 0).find((place) => /^(?:limit|fetch)$/i.test(words[place]!));
  if (at === undefined) return [...words, "LIMIT", String(limit)];
  const given = words[at + 1] ?? "";
  return /^all$/i.test(given) || Number(given) > limit ? words.with(at + 1, String(limit)) : words;
}

/** `json_get_int(l.log_attributes, …)` becomes `json_get_int(parse_json(l.log_attributes), …)`. */
function withJsonParsed(checked: readonly string[]): string[] {
  const words = [...checked];
  checked.forEach((word, at) => {
    if (!/^json_/i.test(word) || checked[at + 1] !== "(") return;
    const column = checked[at + 3] === "." ? at + 4 : at + 2;
    if (!JSON_COLUMNS.has(nameOf(checked[column] ?? "") ?? "")) return;
    words[at + 1] = "(parse_json(";
    words[column] += ")";
  });
  return words;
}
