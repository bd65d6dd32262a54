import { clipText } from "./clip.ts";
import { digest } from "./digest.ts";
import { findAssignments } from "./secrets/assignments.ts";
import { findInlineCredentials } from "./secrets/inline_credentials.ts";
import { findPrivateKeys } from "./secrets/private_keys.ts";
import { type Finding, MARK_START } from "./secrets/finding.ts";
import { isSecretValue, secretNamed } from "./secrets/secret_names.ts";
import { findVendorTokens } from "./secrets/vendor_tokens.ts";

/** Nothing shorter holds a secret and what gives it away. */
const SHORTEST = 10;

/** Replaces each secret with `[REDACTED:<kind>]`, in linear time. JSON stays valid, however often it was escaped. */
export function redact(text: string): string {
  if (text.length < SHORTEST) return text;
  const findings: Finding[] = [];
  findPrivateKeys(text, findings);
  findVendorTokens(text, findings);
  findInlineCredentials(text, findings);
  findAssignments(text, findings);
  if (findings.length === 0) return text;

  let redacted = "";
  let done = 0;
  // The sort is stable, so the most specific finder names a secret that several found.
  for (const { start, end, kind } of findings.sort((a, b) => a.start - b.start)) {
    if (start >= done) redacted += text.slice(done, start) + mark(kind);
    done = Math.max(done, end);
  }
  return redacted + text.slice(done);
}

/** Longer than any real path. */
const MAX_NAME_CHARS = 4096;

/** For an id, a path or a name, which others are told from: one that had to be changed ends in a mark of what it was. */
export function redactName(name: string): string {
  const safe = clipText(redact(name.slice(0, 2 * MAX_NAME_CHARS)), MAX_NAME_CHARS);
  return safe === name ? name : `${safe}#${digest(name).slice(0, 6)}`;
}

/** Redacts every string of a JSON value, keys included, and what a key such as `api_key` holds. Copies only what changes. */
export function redactValue<T>(value: T): T {
  return redactUnder("", value, 0) as T;
}

/** Well short of what overflows the stack, here or in `JSON.stringify`. */
const MAX_DEPTH = 500;

function redactUnder(key: string, value: unknown, depth: number): unknown {
  if (typeof value === "string") {
    const secret = secretNamed(key);
    return secret && isSecretValue(secret, value) ? mark(secret.kind) : redact(value);
  }
  if (typeof value !== "object" || value === null) return value;
  if (depth > MAX_DEPTH) return mark("nested_too_deeply");
  if (Array.isArray(value)) {
    let copy: unknown[] | undefined;
    for (let index = 0; index < value.length; index++) {
      const item = redactUnder(key, value[index], depth + 1);
      if (!Object.is(item, value[index])) (copy ??= [...value])[index] = item;
    }
    return copy ?? value;
  }
  const fields = value as Record<string, unknown>;
  const names = Object.keys(fields);
  let entries: [string, unknown][] | undefined;
  for (let index = 0; index < names.length; index++) {
    const name = names[index]!;
    const safeName = redact(name);
    const field = redactUnder(name, fields[name], depth + 1);
    if (safeName === name && Object.is(field, fields[name])) continue;
    (entries ??= Object.entries(fields))[index] = [safeName, field];
  }
  return entries ? Object.fromEntries(entries) : value;
}

function mark(kind: string): string {
  return `${MARK_START}${kind}]`;
}
