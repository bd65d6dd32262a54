import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";

/** Sends a request's head alone to a loopback port, with headers that `fetch` will not send. */
export async function sendHead(port: number, route: string, headers: Record<string, string>) {
  const [method, path] = route.split(" ");
  const sent = request({ host: "127.0.0.1", port, method, path, headers: { "content-length": "0", ...headers } });
  sent.flushHeaders();
  const [reply] = await once(sent, "response");
  const body = await text(reply);
  sent.destroy();
  return { status: reply.statusCode, body };
}
