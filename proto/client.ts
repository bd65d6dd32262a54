import type { DescService } from "@bufbuild/protobuf";
import { type Client, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";

/** A typed client of one of the server's services, for the dashboard, the CLI and MCP alike. */
export function clientOf<Service extends DescService>(service: Service, baseUrl: string): Client<Service> {
  return createClient(service, createConnectTransport({ baseUrl, useBinaryFormat: true }));
}
