/** One program of a command line. */
export interface SimpleCommand {
  /** Unquoted, without redirections. */
  words: string[];
  /** True if it sends output to a file. */
  redirects: boolean;
  /** The operator that follows it: `&&`, `||`, `|`, `&` or `;`. */
  then: string;
}

const HERE_DOCUMENT = /<<-?[ \t]*(['"]?)(\w+)\1([^\n]*)[^]*?(?:\n[ \t]*\2(?=\s|$)|$)/g;
const WORD = String.raw`(?:'[^']*'?|"(?:\\[^]|[^"\\])*"?|\$\([^()]*\)|\\[^]|[^\s;&|()<>'"\\])+`;
const TOKEN = new RegExp(
  String.raw`#[^\n]*|(&&|\|\||\|&?|&(?!>)|[;\n])|([\d&]?[<>]+&?)[ \t]*(${WORD})?|(${WORD})`,
  "g",
);

/** Splits a shell line as far as is needed to tell what it runs. It expands nothing and ignores grouping. */
export function splitCommand(line: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  let current: SimpleCommand = { words: [], redirects: false, then: ";" };
  const source = line.replace(HERE_DOCUMENT, "$3").replaceAll("\\\n", " ");
  for (const [, operator, redirection, target, word] of source.matchAll(TOKEN)) {
    if (word !== undefined) current.words.push(unquote(word));
    else if (redirection?.endsWith(">")) current.redirects ||= target !== "/dev/null";
    else if (operator !== undefined && current.words.length > 0) {
      commands.push({ ...current, then: operator === "\n" ? ";" : operator === "|&" ? "|" : operator });
      current = { words: [], redirects: false, then: ";" };
    }
  }
  return current.words.length > 0 ? [...commands, current] : commands;
}

function unquote(word: string): string {
  return word.replace(/'([^']*)'|"((?:\\[^]|[^"\\])*)"|\\([ '"()])/g, "$1$2$3");
}
