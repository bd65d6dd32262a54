/** Reads a tool call's arguments, in whichever agent's spelling. */
import { diffLines } from "diff";
import { fromJson } from "../../../kit/json.ts";

export interface DiffLine {
  kind: "added" | "removed" | "same" | "heading";
  text: string;
}

type Fields = Record<string, unknown>;

const BEFORE = ["old_string", "old_str", "oldText"];
const AFTER = ["new_string", "new_str", "newText", "new_source", "content", "file_text"];
/** Past this many changed lines, finding what stayed takes too long, and says little. */
const MAX_EDITS = 1000;

/** The change that an edit's arguments describe. Empty if they describe none. */
export function diffOf(content: string): DiffLine[] {
  const input = fromJson(content);
  const patch = (isFields(input) ? Object.values(input).flat() : [input])
    .find((value) => typeof value === "string" && /\*\*\* Begin Patch\r?\n/.test(value));
  const written = isFields(input) && textIn(input, AFTER) !== undefined;
  if (typeof patch === "string" && !written) return patchLines(patch);
  if (!isFields(input)) return [];
  const files = Object.entries(input).flatMap(([path, change]) => isFields(change) ? fileLines(path, change) : []);
  if (files.length > 0) return files;
  const edits = Array.isArray(input.edits) ? input.edits.filter(isFields) : [input];
  return edits.flatMap((edit, at) => [...at > 0 ? [{ kind: "heading", text: "⋯" } as const] : [], ...editLines(edit)]);
}

function editLines(edit: Fields): DiffLine[] {
  const [before, after] = [textIn(edit, BEFORE) ?? "", textIn(edit, AFTER) ?? ""];
  const changes = diffLines(before, after, { ignoreNewlineAtEof: true, maxEditLength: MAX_EDITS }) ??
    [{ value: before, removed: true, added: false }, { value: after, removed: false, added: true }];
  return changes.flatMap(({ value, added, removed }) =>
    linesOf(value).map((text): DiffLine => ({ kind: added ? "added" : removed ? "removed" : "same", text }))
  );
}

/** Codex also tells of a patch once it is applied, as a change for each path. */
function fileLines(path: string, { type, unified_diff, content }: Fields): DiffLine[] {
  const heading = { kind: "heading", text: path } as const;
  if (typeof unified_diff === "string") return [heading, ...linesOf(unified_diff).map(signedLine)];
  if (typeof content !== "string") return [];
  return [heading, ...linesOf(content).map((text) => signedLine(`${type === "delete" ? "-" : "+"}${text}`))];
}

function signedLine(line: string): DiffLine {
  if (/^(?:\*\*\*|@@) /.test(line)) return { kind: "heading", text: line.replace(/^\*+ /, "") };
  return { kind: line[0] === "+" ? "added" : line[0] === "-" ? "removed" : "same", text: line.slice(1) };
}

function patchLines(patch: string): DiffLine[] {
  const body = patch.slice(patch.indexOf("*** Begin Patch")).split(/^\*\*\* End Patch/m)[0]!;
  return linesOf(body).slice(1).filter((line) => line !== "@@").map(signedLine);
}

function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}

function textIn(fields: Fields, names: readonly string[]): string | undefined {
  return names.map((name) => fields[name]).find((value) => typeof value === "string");
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
