import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import type { ConfigFormat, KeyPath } from "./config_file.ts";
import { appendParagraph, inLineEndsOf, type Range, removeLines, splice } from "./text_layout.ts";

/** A table's header or a `key = value`, with the full path that it defines. */
interface Definition {
  path: KeyPath;
  node: AST.TOMLTable | AST.TOMLKeyValue;
}

/** TOML. A value is added as one `key = value` in its table, however the user chose to write that table. */
export const TOML_FORMAT: ConfigFormat = {
  parse: (text) => getStaticTOMLValue(parse(text)),

  add(text: string, path: KeyPath, value: unknown): string {
    const table = path.slice(0, -1);
    const definitions = definitionsIn(text);
    const entry = (depth: number): string => `${printKey(path.slice(depth))} = ${print(value)}`;

    const inline = definitions.findLast((outer) => outer.node.type === "TOMLKeyValue" && startsWith(path, outer.path));
    if (inline?.node.type === "TOMLKeyValue" && inline.node.value.type === "TOMLInlineTable") {
      const last = inline.node.value.body.at(-1);
      const at = last ? last.range[1] : inline.node.value.range[0] + 1;
      return splice(text, [at, at], (last ? ", " : "") + entry(inline.path.length));
    }

    // A table that has a header or dotted keys already may not be given another header.
    const neighbour = definitions.findLast(({ path, node }) =>
      node.parent.type !== "TOMLInlineTable" && startsWith(path, table) && headerOf(node).length <= table.length
    );
    if (!neighbour) return appendParagraph(text, `[${printKey(table)}]\n${entry(table.length)}`);
    const end = neighbour.node.range[1];
    const at = end + text.slice(end).search(/\r?\n|$/);
    return splice(text, [at, at], inLineEndsOf(text, `\n${entry(headerOf(neighbour.node).length)}`));
  },

  replace(text: string, path: KeyPath, value: unknown): string {
    const range = TOML_FORMAT.rangeOf(text, path);
    return range ? splice(text, range, print(value)) : TOML_FORMAT.add(TOML_FORMAT.remove(text, path), path, value);
  },

  remove(text: string, path: KeyPath): string {
    const definitions = definitionsIn(text);
    const node = definitions.findLast((definition) => startsWith(definition.path, path))?.node;
    if (!node) return text;
    // A header below the table's own subtables was added for this entry, and goes with it.
    const { parent } = node;
    const lastOfLateHeader = parent.type === "TOMLTable" && parent.body.length === 1 &&
      definitions.find((definition) => startsWith(definition.path, parent.resolvedKey))?.node !== parent;
    return TOML_FORMAT.remove(removeNode(text, lastOfLateHeader ? parent : node), path);
  },

  rangeOf(text: string, path: KeyPath): Range | undefined {
    const node = definitionsIn(text).find((definition) =>
      startsWith(definition.path, path) && startsWith(path, definition.path)
    )?.node;
    return node?.type === "TOMLKeyValue" ? node.value.range : undefined;
  },
};

function parse(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "1.1" });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new Error(`it is not valid TOML (${error.message.toLowerCase()} on line ${error.lineNumber})`);
  }
}

/** In the order written, each before those that it holds. */
function definitionsIn(text: string): Definition[] {
  function define(node: Definition["node"], outer: KeyPath): Definition[] {
    const path = node.type === "TOMLTable" ? node.resolvedKey : [...outer, ...getStaticTOMLValue(node.key)];
    const holder = node.type === "TOMLTable" ? node : node.value;
    return [{ path, node }, ...("body" in holder ? holder.body.flatMap((inner) => define(inner, path)) : [])];
  }
  return parse(text).body[0].body.flatMap((node) => define(node, []));
}

function headerOf(node: Definition["node"]): KeyPath {
  if (node.type === "TOMLTable") return node.resolvedKey;
  return node.parent.type === "TOMLTable" ? node.parent.resolvedKey : [];
}

function removeNode(text: string, node: Definition["node"]): string {
  if (node.parent.type !== "TOMLInlineTable") return removeLines(text, node.range, node.type === "TOMLTable" ? 2 : 1);
  const [start, end] = node.range;
  const previous = node.parent.body.findLast((sibling) => sibling.range[1] <= start);
  if (previous) return splice(text, [previous.range[1], end]);
  return splice(text, [start, end + /^(\s*,\s*)?/.exec(text.slice(end))![0].length]);
}

function startsWith(path: KeyPath, prefix: KeyPath): boolean {
  return prefix.every((key, index) => path[index] === key);
}

function printKey(path: KeyPath): string {
  return path.map((key) => /^[\w-]+$/.test(String(key)) ? key : JSON.stringify(key)).join(".");
}

function print(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(print).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return `{ ${Object.entries(value).map(([key, inner]) => `${printKey([key])} = ${print(inner)}`).join(", ")} }`;
}
