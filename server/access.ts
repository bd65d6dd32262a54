import { Buffer } from "node:buffer";
import { timingSafeEqual } from "node:crypto";
import { digest } from "../shared/digest.ts";
import { isLoopback, withoutBrackets } from "../shared/hosts.ts";
import type { Settings } from "../shared/settings.ts";

/**
 * Lets in programs on this machine, the dashboard itself, and callers with the token.
 * `Host` stops a page that points its own name at this machine; `Origin` stops one that just sends a request.
 *
 * @returns the refusal, if there is one.
 */
export function refusalOf(request: Request, peer: string, settings: Settings): Response | undefined {
  const host = request.headers.get("host") ?? "";
  const origin = request.headers.get("origin");
  if (origin !== null && URL.parse(origin)?.host !== host.toLowerCase()) {
    return Response.json({ error: "Requests from other web pages are refused." }, { status: 403 });
  }

  const isOurs = (name: string): boolean => isLoopback(name) || withoutBrackets(name) === settings.host;
  if (isOurs(peer) && isOurs(host.replace(/:\d+$/, ""))) return undefined;
  if (settings.token === undefined) {
    return Response.json({ error: "This server answers only as localhost or 127.0.0.1." }, { status: 403 });
  }
  if (matches(tokenOf(request), settings.token)) return undefined;
  return Response.json({ error: "Send TMA1_TOKEN as a bearer token, or as the password." }, {
    status: 401,
    headers: { "www-authenticate": 'Basic realm="tma1"' },
  });
}

function tokenOf(request: Request): string {
  const [scheme = "", credentials = ""] = request.headers.get("authorization")?.split(" ") ?? [];
  if (scheme.toLowerCase() !== "basic") return credentials;
  return Buffer.from(credentials, "base64").toString().replace(/^[^:]*:/, "");
}

function matches(given: string, token: string): boolean {
  return timingSafeEqual(Buffer.from(digest(given)), Buffer.from(digest(token)));
}
