import { type Finding, matchAt, nextIndex } from "./finding.ts";
import {
  AUTH_SCHEME,
  isSecretValue,
  NAME_ENDING,
  SAMPLE_LENGTH,
  type SecretName,
  secretNamed,
} from "./secret_names.ts";

const ENDING = `(?:${NAME_ENDING.source})`;
/** What may follow a name: its closing quote, or a type. */
const AFTER_NAME = String.raw`(?:\\{0,15}["']\]?|: ?(?:str|string|&str))?[ \t]{0,24}`;

/** Looks for the sign first and only then behind it, because signs are rarer than the letters of the names. */
const SIGN = new RegExp(String.raw`[:=](?<=${ENDING}${AFTER_NAME}.)|--[a-z][a-z-]{1,40}(?= )(?<=${ENDING})`, "gi");
const NAME_BEFORE_SIGN = new RegExp(String.raw`(?<=([\w.-]{0,48}${ENDING})(${AFTER_NAME}))`, "iy");
const OPENING = /(:=|=>|[:= ])([ \t]{0,24})(?:[bru]?(\\{0,15}["'`]))?/y;

/** In JSON, what follows the quote that closes a string. */
const AFTER_STRING = String.raw`(?:\s|\\{1,8}[nrt]){0,200}(?:[,:}\]]|$)`;
const CLOSED_STRING = new RegExp(String.raw`${AFTER_STRING}|[ \t]{0,8}[);+]|\s{0,200}\\{0,8}\s`, "y");
const QUOTE_OR_BREAK = /["'`\n\r]/g;
const BARE_END = /[\s"'`\\,;&<>()[\]{}]/g;
/** An environment file's value may hold any sign. */
const ENV_END = /[\s"'`\\]|[,;)\]}](?![\w!@#$%^&*])/g;
const LINE_END = /[\n\r"'\\]/g;
const AT_LINE_END = /[ \t]{0,40}(?:[\n\r#]|\\{1,8}[nr]|\\{0,15}"|$)/y;
const STRING_END = new RegExp(`"${AFTER_STRING}`, "y");

/** Finds the values of `NAME=value`, `name: value`, `"name": "value"` and `--name value`, where the name is a secret's. */
export function findAssignments(text: string, findings: Finding[]): void {
  SIGN.lastIndex = 0;
  for (let sign; (sign = SIGN.exec(text));) {
    const isFlag = sign[0].length > 1;
    const [, name = sign[0], afterName = ""] = isFlag ? [] : matchAt(NAME_BEFORE_SIGN, text, sign.index)!;
    const secret = secretNamed(name);
    if (!secret) continue;
    const opening = matchAt(OPENING, text, isFlag ? SIGN.lastIndex : sign.index)!;
    const [, operator, space, quote] = opening;
    let start = OPENING.lastIndex;
    if (quote ? matchAt(CLOSED_STRING, text, start) : /["']/.test(afterName) || /[=:~|>-]/.test(text[start] ?? "")) {
      continue;
    }
    const hasScheme = matchAt(AUTH_SCHEME, text, start) !== null;
    if (hasScheme) start = AUTH_SCHEME.lastIndex;

    const isEnv = operator === "=" && !afterName && !space && name === name.toUpperCase();
    const end = quote
      ? endOfQuoted(text, start, quote)
      : nextIndex(secret.kind === "cookie" ? LINE_END : isEnv ? ENV_END : BARE_END, text, start);
    const value = text.slice(start, Math.min(end, start + SAMPLE_LENGTH));
    const isLiteral = quote !== undefined || hasScheme && /.[A-Z\d]/.test(value) ||
      isBareLiteral(secret, value, text, end, isEnv ? "env" : operator + space!);
    const found = isLiteral && isSecretValue(secret, value);
    if (found) findings.push({ start, end, kind: secret.kind });
    // Reading a long value again for each name inside it would take quadratic time.
    if (found || end - start > SAMPLE_LENGTH) SIGN.lastIndex = end;
  }
}

/** Where the quoted value ends, or is cut short. `quote` includes the backslashes of each level of escaping. */
function endOfQuoted(text: string, start: number, quote: string): number {
  const level = quote.length;
  for (let at = start;; at++) {
    at = nextIndex(QUOTE_OR_BREAK, text, at);
    let backslashes = 0;
    while (at - backslashes > start && text[at - backslashes - 1] === "\\") backslashes++;
    const char = text[at] ?? "\n";
    if (char === "\n" || char === "\r") return at - backslashes;
    const closes = char === quote.at(-1) ? (backslashes + 1) % (2 * level) !== 0 : matchAt(STRING_END, text, at);
    if (closes) return at - backslashes;
  }
}

/** Tells a value with no quotes from the code that may stand in its place: a variable, a call or a type. */
function isBareLiteral(secret: SecretName, value: string, text: string, end: number, operator: string): boolean {
  if (
    /[([<]/.test(text[end] ?? "") ||
    /^[!&*@]?[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$#][\w$]{0,30})+[!?]?$/.test(value)
  ) return false;
  if (operator === "env") return !/^[\w.]+[([]/.test(value);
  const isIdentifier = /^[!&*@]?[A-Za-z_$][A-Za-z_$]*(?:\d{1,3}[A-Za-z_]*)?[!?:.]?$/.test(value) && value.length < 32;
  if (!isIdentifier) return /[A-Za-z]/.test(value) || secret.kind === "password";
  if (!["=", ": ", " "].includes(operator)) return false;
  if (/\d/.test(value)) return !/[,)]/.test(text[end] ?? "");
  // A plain word is a secret only where nothing follows it, as in YAML, or in a URL's query.
  const isPlain = /^[a-z]+$/.test(value) || value.length >= 16;
  return isPlain && operator !== " " && (text[end] === "&" || matchAt(AT_LINE_END, text, end) !== null);
}
