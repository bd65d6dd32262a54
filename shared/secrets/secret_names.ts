import { MARK_START } from "./finding.ts";

export interface SecretName {
  kind: "password" | "secret" | "api_key" | "token" | "authorization" | "cookie";
  /** Whether the name alone settles it. If not, the value must also look random. */
  certain: boolean;
}

/** The last word of every name below. */
export const NAME_ENDING =
  /key|token|secret|pass(?:w(?:or)?d|phrase)?|pwd|auth(?:orization)?|cookie|credentials?|key_base|sig|-signature/i;
const HAS_NAME_ENDING = new RegExp(`(?:${NAME_ENDING.source})$`, "i");

/** Tried in order, against the name in lower-case snake_case. */
const NAMES: [pattern: RegExp, kind: SecretName["kind"] | undefined, certain?: true][] = [
  [
    /(?:^|_)(?:page|next|continuation|cursor|sync|cancel(?:lation)?|progress|resume|first|last|per|[be]os|pad)_?token$/,
    undefined,
  ],
  [
    /(?:^|_)(?:public|publishable|cache|idempotency|partition|sort|primary|foreign|storage|session|project|gpg)_key$/,
    undefined,
  ],
  [
    /pass(?:w(?:or)?d|phrase)$|(?:db|mysql|pg|redis|smtp|mail|ftp|admin|root|user|default|auth)_?(?:pass|pwd)$/,
    "password",
    true,
  ],
  [/secret(?:_?key(?:_base)?)?$/, "secret", true],
  [/(?:api|access|private|account|encryption|signing|master|license|subscription|auth)_?key$/, "api_key", true],
  [/(?:access|refresh|auth|api|bearer|session|security|bot|private|github|gh|npm|slack)_?token$/, "token", true],
  [/authorization$/, "authorization", true],
  [/(?:^|_)cookie$/, "cookie"],
  [/(?:^|_)(?:pass|pwd)$/, "password"],
  [/token$|(?:^|_)(?:auth|credentials?|sig|(?:amz|goog)_signature)$/, "token"],
];

/** What a variable, key, header or flag of this name holds, if that may be a secret. */
export function secretNamed(name: string): SecretName | undefined {
  // `PASS` is a test runner's verdict.
  if (!HAS_NAME_ENDING.test(name) || name === "PASS") return undefined;
  const words = name.slice(-64).replace(/(?<=[a-z\d])(?=[A-Z])|[^A-Za-z\d]+/g, "_").toLowerCase();
  const [pattern, kind, certain = false] = NAMES.find(([pattern]) => pattern.test(words)) ?? [];
  if (kind) return { kind, certain };
  return !pattern && name.endsWith("_KEY") ? { kind: "api_key", certain: false } : undefined;
}

export const AUTH_SCHEME = /(?:bearer|basic|token|bot|apikey|digest|negotiate)(?: +|%20)/iy;

/** A variable, a template's slot, a mask, or an instruction to the reader. */
const PLACEHOLDER =
  /^(?:\$[{(]|\$[A-Za-z_]+$|\$[A-Z_][A-Z\d_]*(?![a-z])|\$\d$|#?\{|<[\w -]*(?:>|$)|%[sdvq(]|%\w+%|(?:your|my)[-_ ][a-z_ -]*$|[x*•.…_-]+$|(?:pass|password|pwd|secret|token)$)|\$\{|\{\{|(?:\.\.\.|…)$/i;
const NOT_A_VALUE =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|required|optional|include|omit|same-origin|string|str|text|bytes|number|int|bool|boolean|any|unknown|never|void|object|hidden|redacted|empty|unset|missing|invalid|write|read|inherit|bearer|basic)$/i;
const PATH = /^(?:~|\.{1,2})?\/[a-z.][\w.-]*\/[\w./-]*$|^[a-z]{2,8}:\/\//;
const LABEL = /pass(?:w(?:or)?d|phrase)/i;
/** The name of a variable, field or header that holds a secret. */
const NAME_OF_SECRET =
  /^[A-Z_]*_(?:KEY|TOKEN|SECRET|PASSWORD)$|^[A-Za-z_]+[a-z](?:Key|Token|Secret|Password)$|^(?:(?:x|api|access|refresh|auth|authorization|client|private|key|token|secret|password)(?:[-_.]|$))+$/;
const SLUG = /^(?:[a-z]+|[A-Z]+|\d{1,4}|[vV]\d)(?:[-_.:/](?:[a-z]+\d{0,3}|[A-Z]+\d{0,3}|\d{1,4}))+$/;

/** How much of a value is enough to judge it by. */
export const SAMPLE_LENGTH = 128;

export function isPlaceholder(value: string): boolean {
  return value.includes(MARK_START) || PLACEHOLDER.test(value);
}

/** Whether a literal value, found under a secret's name, is that secret. */
export function isSecretValue({ kind, certain }: SecretName, whole: string): boolean {
  AUTH_SCHEME.lastIndex = 0;
  const value = whole.slice(0, SAMPLE_LENGTH).replace(AUTH_SCHEME, "").trim();
  if (value.length < 4 || isPlaceholder(value) || NOT_A_VALUE.test(value) || PATH.test(value)) return false;
  if (kind === "cookie") return /^[\w.-]+=/.test(value) && value.split(/[;=]/).some((part) => looksRandom(part.trim()));
  if (!certain) return looksRandom(value);
  return /\s/.test(value) ? kind === "password" && !LABEL.test(value) : !NAME_OF_SECRET.test(value);
}

function looksRandom(value: string): boolean {
  if (value.length < 12 || !/^[\w.~+/=%:|!@#$^&*-]+$/.test(value) || SLUG.test(value)) return false;
  return /\d/.test(value) && /[A-Za-z]/.test(value) || (value.match(/[a-z][A-Z]/g)?.length ?? 0) > value.length / 6;
}
