import * as v from "valibot";
import { parseJson } from "../../shared/parse_json.ts";

const Part = v.object({ type: v.optional(v.string(), ""), text: v.optional(v.string()) });

/** The text of a message or a result, given as a string or as a list of parts. A picture leaves only a mark. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content.flatMap((part) => {
    if (typeof part === "string") return part;
    return v.is(Part, part) ? part.text ?? (/image/i.test(part.type ?? "") ? "[image]" : []) : [];
  }).join("\n");
}

/** The value that `text` spells in JSON. Anything else stays as it is. */
export function fromJson(text: unknown): unknown {
  try {
    return typeof text === "string" ? parseJson(text) : text;
  } catch {
    return text;
  }
}

/** A string as it is, and any other value as JSON. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value) ?? "";
}
