import type { Answer, Question } from "../../server/recorder/usage_routes.ts";
import { directServerUrl } from "../../shared/direct_server_url.ts";
import { UserError } from "../../shared/errors.ts";
import { terminalText } from "../output/terminal_text.ts";
import { unlessHung } from "../unless_hung.ts";

/** Asks the server, or without one reads the store. Either way, every transcript on disk is counted. */
export async function readUsage(question: Question): Promise<Answer> {
  return await fromServer(question) ??
    await (await import("./without_server.ts")).withoutServer(question, (url) => fromServer(question, url));
}

/** @returns nothing if no server answers. */
async function fromServer(question: Question, at?: string): Promise<Answer | undefined> {
  const url = directServerUrl(at);
  for (let told = false;; told = true) {
    const request = { method: "POST", body: JSON.stringify(question) };
    const response = await unlessHung(url, fetch(`${url}/api/usage`, request).catch(() => undefined));
    if (!response) return undefined;
    const body = await response.json().catch(() => undefined);
    if (response.status === 200 && body?.report) return body;
    if (response.status !== 202) {
      const explained = response.status !== 404 && typeof body?.error === "string";
      const stranger = `The server at ${url} is not this version of tma1. Restart it, or check TMA1_PORT.`;
      throw new UserError(explained ? terminalText(body.error) : stranger);
    }
    if (!told) console.error("Waiting for the server to import your history…");
  }
}
