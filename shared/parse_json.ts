/** Two bytes can ask for an object a hundred times their size, so a limit on bytes does not bound memory. */
export const MAX_CONTAINERS = 1_000_000;

export class TooManyContainers extends Error {
  override message = `it holds more than ${MAX_CONTAINERS} objects and lists`;
}

const [QUOTE, BACKSLASH, BRACE, BRACKET] = new TextEncoder().encode('"\\{[');

/** `JSON.parse` for text from outside. @throws {SyntaxError | TooManyContainers} */
export function parseJson(text: string): unknown {
  if (text.length > MAX_CONTAINERS && countContainers(text) > MAX_CONTAINERS) {
    throw new TooManyContainers();
  }
  return JSON.parse(text);
}

function countContainers(text: string): number {
  let containers = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) inString = !inString;
    else if (code === BACKSLASH) at++;
    else if (!inString && (code === BRACE || code === BRACKET)) containers++;
  }
  return containers;
}
