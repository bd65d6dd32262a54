import type { DescService } from "@bufbuild/protobuf";
import type { Client } from "@connectrpc/connect";
import { clientOf } from "../../proto/client.ts";

/** A client of the server that served this page. */
export function api<Service extends DescService>(service: Service): Client<Service> {
  return clientOf(service, location.origin);
}
