import { hash } from "node:crypto";

/** A 96-bit name for some content: the same content always gets the same one. */
export function digest(content: string | Uint8Array): string {
  return hash("sha256", content, "base64url").slice(0, 16);
}
