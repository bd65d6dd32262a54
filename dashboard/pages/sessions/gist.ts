import { fromJson } from "../../kit/json.ts";

const TELLING = ["description", "pattern", "query", "url", "command", "cmd", "file_path", "path"];
const TEXT_FIELD = /"(\w+)":"((?:[^"\\]|\\u[\da-f]{4}|\\[^u])*)/g;
const CHARS_READ = 2000;

/** The argument that says most about a tool call, from JSON that may be cut short. */
export function gistOf(content: string): string {
  const start = content.slice(0, CHARS_READ);
  const fields = [...start.matchAll(TEXT_FIELD)];
  const best = TELLING.flatMap((name) => fields.filter(([, key]) => key === name))[0] ?? fields[0];
  if (best) return String(fromJson(`"${best[2]}"`));
  return start === "{}" ? "" : start;
}
