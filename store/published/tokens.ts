const TOKEN =
  /--.*|\/\*[^]*?(?:\*\/|$)|\bE'(?:\\[^]|[^\\'])*'?|'[^']*'?|(?:"[^"]*"?)+|(\$\w*\$)[^]*?(?:\1|$)|\w+|\s+|[^]/giu;

/** Splits SQL into words, quoted text, comments, spaces and signs. Good for rewording a statement, never for judging it. */
export function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

export function isBlank(token: string): boolean {
  return /^(?:\s|--|\/\*)/.test(token);
}
