import type { DescService } from "@bufbuild/protobuf";
import { type Client, Code, ConnectError } from "@connectrpc/connect";
import { clientOf } from "../proto/client.ts";
import { directServerUrl } from "../shared/direct_server_url.ts";
import { UserError } from "../shared/errors.ts";
import { terminalText } from "./output/terminal_text.ts";
import { unlessHung } from "./unless_hung.ts";

/** @throws {UserError} with the server's own words, or with how to start one. */
export async function askServer<Service extends DescService, Reply>(
  service: Service,
  ask: (client: Client<Service>) => Promise<Reply>,
  at?: string,
): Promise<Reply> {
  const url = directServerUrl(at);
  try {
    return await unlessHung(url, ask(clientOf(service, url)));
  } catch (error) {
    const { code, cause, rawMessage } = ConnectError.from(error);
    // `fetch` throws a TypeError when nothing answers.
    if (cause instanceof TypeError) throw new UserError(`No server answers at ${url}. Start one with \`tma1 serve\`.`);
    if (code === Code.Unimplemented) {
      throw new UserError(`The server at ${url} is not this version of tma1. Restart it, or check TMA1_PORT.`);
    }
    throw new UserError(terminalText(rawMessage));
  }
}
