import { type Finding, matchAt } from "./finding.ts";
import { isPlaceholder } from "./secret_names.ts";

/** Under the literal that it starts with, each pattern whose last part, and only group, is a secret. */
const PATTERNS: [literal: string, patterns: [kind: string, pattern: RegExp][]][] = [
  ["://", [
    ["password", /:\/\/[^\s:/?#"'\\[\]]{0,100}:([^\s/"\\]{1,256})(?=@[\w[])/y],
    ["webhook", /:\/\/(?:hooks\.slack\.com\/[a-z]{8,9}|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{24,})/y],
    ["token", /:\/\/api\.telegram\.org\/bot(\d{6,12}:[\w-]{30,})/y],
  ]],
  ["Bearer ", [["token", /Bearer (?=[A-Za-z._~+/-]{0,40}\d|[A-Za-z]{24})([\w.~+/-]{12,}=*)/y]]],
  ["curl ", [["password", /curl [^\n]{0,120}?(?<= )(?:-u|--user) (?:\\{0,7}"|')?[\w.@-]{1,64}:([^\s"'\\]{3,256})/y]]],
];

/** Finds passwords in URLs and `curl` commands, bearer tokens, and URLs that are themselves the secret. */
export function findInlineCredentials(text: string, findings: Finding[]): void {
  for (const [literal, patterns] of PATTERNS) {
    for (let at = text.indexOf(literal); at >= 0; at = text.indexOf(literal, at + 1)) {
      for (const [kind, pattern] of patterns) {
        const secret = matchAt(pattern, text, at)?.[1];
        if (!secret || isPlaceholder(secret)) continue;
        findings.push({ start: pattern.lastIndex - secret.length, end: pattern.lastIndex, kind });
      }
    }
  }
}
