/** Carries an HTTP exchange to another thread and back, so that no query or decoding runs on the hooks' thread. */
import { transfer } from "comlink";
import type { Hono } from "hono";

export interface Sent {
  method: string;
  url: string;
  headers: [string, string][];
  body?: Uint8Array<ArrayBuffer>;
}

export interface Reply {
  status: number;
  headers: [string, string][];
  body?: ArrayBuffer;
}

export async function relay(
  { method, url, headers }: Request,
  body: Uint8Array<ArrayBuffer>,
  send: (sent: Sent) => Promise<Reply>,
): Promise<Response> {
  const sent: Sent = { method, url, headers: [...headers], body: ["GET", "HEAD"].includes(method) ? undefined : body };
  const reply = await send(transfer(sent, [body.buffer]));
  return new Response(reply.body, reply);
}

export async function answer(routes: Hono, sent: Sent): Promise<Reply> {
  const response = await routes.fetch(new Request(sent.url, sent));
  const body = response.body ? await response.arrayBuffer() : undefined;
  return transfer({ status: response.status, headers: [...response.headers], body }, body ? [body] : []);
}
