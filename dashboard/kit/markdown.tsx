import { lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, h, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { CodeBlock } from "./marks.tsx";
import { t } from "./strings.ts";

/** Deeper than anyone writes. What lies below it is shown as it was typed. */
const MAX_DEPTH = 24;

/** Recorded Markdown. It becomes elements, never HTML: tags show as text, images as links, and only web links work. */
export function Markdown({ text }: { text: string }): VNode {
  return <div class="markdown">{useMemo(() => all(tokensOf(text), 0), [text])}</div>;
}

function tokensOf(text: string): Token[] {
  try {
    return lexer(text, { gfm: true, breaks: true });
  } catch {
    // Thousands of nested quotes overflow the parser's stack.
    return [{ type: "code", raw: text, text }];
  }
}

function all(tokens: readonly Token[], depth: number): ComponentChildren {
  return tokens.map((token) => depth > MAX_DEPTH ? token.raw : one(token as MarkedToken, depth + 1));
}

function one(token: MarkedToken, depth: number): ComponentChildren {
  const inner = "tokens" in token && token.tokens ? all(token.tokens, depth) : undefined;
  switch (token.type) {
    case "paragraph":
      return <p>{inner}</p>;
    // A recorded heading is no part of the page's own outline.
    case "heading":
      return <p class={`heading level-${token.depth}`}>{inner}</p>;
    case "blockquote":
    case "strong":
    case "em":
    case "del":
    case "br":
    case "hr":
      return h(token.type, null, inner);
    case "code":
      return <CodeBlock text={token.text} />;
    case "codespan":
      return <code>{token.text}</code>;
    case "list":
      return token.ordered
        ? <ol start={token.start || 1}>{all(token.items, depth)}</ol>
        : <ul>{all(token.items, depth)}</ul>;
    case "list_item":
      return <li>{inner}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return table(token, depth);
    case "link":
      return link(token.href, inner);
    case "image":
      return link(token.href, `[${t.image}${token.text && `: ${token.text}`}]`);
    case "html":
      return token.block ? <p class="verbatim">{token.text}</p> : token.text;
    case "text":
    case "escape":
      return inner ?? token.text;
    case "space":
    case "def":
      return null;
  }
}

function link(target: string, text: ComponentChildren): ComponentChildren {
  if (!/^https?:\/\//i.test(target)) return <span title={target}>{text}</span>;
  return <a href={target} title={target} target="_blank" rel="noopener noreferrer">{text}</a>;
}

function table({ header, rows }: Tokens.Table, depth: number): VNode {
  const row = (cells: Tokens.TableCell[], tag: "th" | "td"): VNode => (
    <tr>{cells.map(({ align, tokens }) => h(tag, { style: { textAlign: align } }, all(tokens, depth)))}</tr>
  );
  return (
    <table>
      <thead>{row(header, "th")}</thead>
      <tbody>{rows.map((cells) => row(cells, "td"))}</tbody>
    </table>
  );
}
