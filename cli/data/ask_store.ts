import type { Client } from "@connectrpc/connect";
import { DataService } from "../../proto/gen/tma1/v1/data_pb.ts";
import { serverUsing } from "../../server/lock.ts";
import { loadSettings } from "../../shared/settings.ts";
import { askServer } from "../ask_server.ts";

/** Goes by the data folder, not by the port, so that it never changes the store of some other server. */
export async function askStore<Reply>(ask: (client: Client<typeof DataService>) => Promise<Reply>): Promise<Reply> {
  const settings = loadSettings();
  const url = serverUsing(settings.dataDir);
  if (url !== undefined) return await askServer(DataService, ask, url);

  const [{ withOwnStore }, { dataService }] = await Promise.all([
    import("./own_store.ts"),
    import("../../server/api/data_service.ts"),
  ]);
  return await withOwnStore(settings, DataService, (recorder) => dataService(recorder, settings.dataDir), ask);
}
