import type { DescService } from "@bufbuild/protobuf";
import { type Client, ConnectError, createClient, createRouterTransport, type ServiceImpl } from "@connectrpc/connect";
import { INTERCEPTORS } from "../server/api/connect.ts";
import { Recorder } from "../server/recorder/recorder.ts";
import { UserError } from "../shared/errors.ts";
import { logBesideResult, setLogLevel } from "../shared/log.ts";
import type { Settings } from "../shared/settings.ts";
import { terminalText } from "./output/terminal_text.ts";

/** For when no server runs: opens the store, reads what is new, and answers one of the server's services itself. */
export async function withOwnStore<Service extends DescService, Reply>(
  settings: Settings,
  service: Service,
  implement: (recorder: Recorder) => ServiceImpl<Service>,
  ask: (client: Client<Service>) => Promise<Reply>,
): Promise<Reply> {
  setLogLevel(settings.logLevel);
  logBesideResult();
  const recorder = await Recorder.open(settings);
  try {
    await recorder.pricing.upToDate();
    await recorder.retention.expire();
    await recorder.tailer.catchUp();
    const transport = createRouterTransport((router) => router.service(service, implement(recorder)), {
      router: { interceptors: INTERCEPTORS },
    });
    return await ask(createClient(service, transport));
  } catch (error) {
    throw new UserError(terminalText(ConnectError.from(error).rawMessage), { cause: error });
  } finally {
    await recorder.close();
  }
}
