import {
  createScanner,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  stripComments,
} from "jsonc-parser";
import { type ConfigFormat, isBlank, type KeyPath } from "./config_file.ts";
import { inLineEndsOf, type Range, splice } from "./text_layout.ts";

const EMPTY = "{}\n";

/** JSON with comments. The library finds the places, but its own `modify` would reformat the user's neighbouring lines. */
export const JSON_FORMAT: ConfigFormat = {
  parse(text: string): unknown {
    const root = parse(text);
    return root ? structuredClone(getNodeValue(root)) : {};
  },

  add(text: string, path: KeyPath, value: unknown): string {
    if (isBlank(text) && text !== EMPTY) return JSON_FORMAT.add(EMPTY, path, value);
    if (!parse(text)) return JSON_FORMAT.add(text + inLineEndsOf(text, `\n${EMPTY}`), path, value);
    const nodes = nodesAlong(text, path);
    const [key, ...deeper] = path.slice(nodes.length - 1);
    const nested = deeper.reduceRight((inner, key) => typeof key === "number" ? [inner] : { [key]: inner }, value);
    const label = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
    return appendMember(text, nodes.at(-1)!, (indent) => label + print(text, nested, indent));
  },

  replace(text: string, path: KeyPath, value: unknown): string {
    const node = nodesAlong(text, path).at(-1)!;
    return splice(text, rangeOf(node), inLineEndsOf(text, print(text, value, ownLineIndent(text, memberOf(node)))));
  },

  remove(text: string, path: KeyPath): string {
    const member = memberOf(nodesAlong(text, path).at(-1)!);
    const siblings = member.parent!.children!;
    if (member !== siblings.at(-1)) return removeWithLeadingSpace(removeCommaAfter(text, member), member);
    const previous = siblings.at(-2);
    const removed = removeWithLeadingSpace(text, member);
    return previous ? removeCommaAfter(removed, previous) : removed;
  },

  rangeOf(text: string, path: KeyPath): Range | undefined {
    const node = nodesAlong(text, path)[path.length];
    return node && rangeOf(node);
  },
};

export function hasComments(json: string): boolean {
  return stripComments(json) !== json;
}

function parse(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowEmptyContent: true });
  if (!errors[0]) return root;
  const fault = printParseErrorCode(errors[0].error).replace(/(?<=.)(?=[A-Z])/g, " ").toLowerCase();
  throw new Error(`it is not valid JSON (${fault} on line ${text.slice(0, errors[0].offset).split("\n").length})`);
}

/** The root, and as many of the values on the way to `path` as exist. Of a repeated key the last counts. */
function nodesAlong(text: string, path: KeyPath): Node[] {
  const nodes = [parse(text)!];
  for (const key of path) {
    const members = nodes.at(-1)?.children ?? [];
    const next = typeof key === "number"
      ? members[key]
      : members.findLast((member) => member.children?.[0]?.value === key)?.children?.[1];
    if (!next) break;
    nodes.push(next);
  }
  return nodes;
}

/** Follows the holder's layout: a line of its own where the others have one, else the same line. */
function appendMember(text: string, holder: Node, member: (indent?: string) => string): string {
  const last = holder.children?.at(-1);
  const closing = rangeOf(holder)[1] - 1;
  const end = text.slice(0, closing).trimEnd().length;
  const lineBreak = text.slice(end, closing).search(/\r?\n/);
  const outer = lineIndent(text, holder.offset);
  const unfolds = !last && end === closing && (!holder.parent || ownLineIndent(text, memberOf(holder)) !== undefined);

  const indent = lineBreak >= 0 || unfolds
    ? (last && ownLineIndent(text, last)) ?? outer + indentUnit(text)
    : last && ownLineIndent(text, last);
  const lead = indent === undefined ? (last ? " " : "") : `\n${indent}`;
  const at = end + Math.max(lineBreak, 0);
  const added = splice(text, [at, at], inLineEndsOf(text, lead + member(indent) + (unfolds ? `\n${outer}` : "")));
  return last ? splice(added, [rangeOf(last)[1], rangeOf(last)[1]], ",") : added;
}

function removeWithLeadingSpace(text: string, member: Node): string {
  const [start, end] = rangeOf(member);
  const [before, after] = [text.slice(0, start), text.slice(end)];
  const trimmed = before.replace(/(\r?\n[ \t]*| )$/, "");
  // What follows on the line must not move up into a comment.
  return (endsInLineComment(trimmed) && !/^[ \t]*\r?\n/.test(after) ? before : trimmed) + after;
}

function endsInLineComment(text: string): boolean {
  const scanner = createScanner(text);
  while (scanner.getPosition() < text.length) scanner.scan();
  return text.startsWith("//", scanner.getTokenOffset());
}

/** On one line if there is no `indent`. */
function print(text: string, value: unknown, indent?: string): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", `\n${indent}`);
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function lineIndent(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))![0];
}

/** The indent of a node that starts its line. */
function ownLineIndent(text: string, { offset }: Node): string | undefined {
  const indent = lineIndent(text, offset);
  return text[offset - indent.length - 1] === "\n" ? indent : undefined;
}

/** A value together with its key, if it has one. */
function memberOf(node: Node): Node {
  return node.parent?.type === "property" ? node.parent : node;
}

function rangeOf({ offset, length }: Node): Range {
  return [offset, offset + length];
}

function removeCommaAfter(text: string, member: Node): string {
  const scanner = createScanner(text, true);
  scanner.setPosition(rangeOf(member)[1]);
  scanner.scan();
  return splice(text, [scanner.getTokenOffset(), scanner.getPosition()]);
}
