import type { DescService } from "@bufbuild/protobuf";
import { type Client, ConnectError, createClient, createRouterTransport, type ServiceImpl } from "@connectrpc/connect";
import { INTERCEPTORS } from "../../server/api/connect.ts";
import type { Recorder } from "../../server/recorder/recorder.ts";
import type { Settings } from "../../shared/settings.ts";
import { withRecorder } from "./with_recorder.ts";

/** For when no server runs: answers one of the server's services from the store itself. */
export function withOwnStore<Service extends DescService, Reply>(
  settings: Settings,
  service: Service,
  implement: (recorder: Recorder) => ServiceImpl<Service>,
  ask: (client: Client<Service>) => Promise<Reply>,
): Promise<Reply> {
  return withRecorder(settings, (recorder) => {
    const transport = createRouterTransport((router) => router.service(service, implement(recorder)), {
      router: { interceptors: INTERCEPTORS },
    });
    return ask(createClient(service, transport))
      .catch((error) => Promise.reject(new Error(ConnectError.from(error).rawMessage, { cause: error })));
  });
}
