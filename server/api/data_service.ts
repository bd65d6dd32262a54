import type { ServiceImpl } from "@connectrpc/connect";
import { isAbsolute } from "node:path";
import type { DataService, ForgetRequest } from "../../proto/gen/tma1/v1/data_pb.ts";
import { stagingIn, storeDir } from "../../shared/data_dir.ts";
import { UserError } from "../../shared/errors.ts";
import type { Amount } from "../../store/data/amount.ts";
import type { Selection } from "../../store/data/forget.ts";
import type { Recorder } from "../recorder/recorder.ts";

/** The server writes only inside its own data folder, whoever asks. */
export function dataService(recorder: Recorder, dataDir: string): ServiceImpl<typeof DataService> {
  const { store } = recorder;
  const archive = (): Promise<typeof import("../../store/data/archive.ts")> => import("../../store/data/archive.ts");
  return {
    async export(): Promise<{ folder: string; exported: Amount }> {
      const folder = await Deno.makeTempDir({ dir: stagingIn(storeDir(dataDir)), prefix: "export-" });
      try {
        return { folder, exported: await (await archive()).exportArchive(store, folder) };
      } catch (error) {
        await Deno.remove(folder, { recursive: true });
        throw error;
      }
    },

    async import({ folder }): Promise<{ added: Amount }> {
      if (!isAbsolute(folder)) throw new UserError("folder must be an absolute path.");
      return { added: await (await archive()).importArchive(store, folder).finally(() => recorder.imported()) };
    },

    async forget(request): Promise<{ forgotten: Amount }> {
      await recorder.projectKeys.update();
      return { forgotten: await recorder.retention.forget(selectionOf(request), request.dryRun) };
    },
  };
}

function selectionOf({ selection }: ForgetRequest): Selection {
  if (selection.case === "session") return { session: selection.value };
  if (selection.case === "project") return { project: selection.value };
  if (selection.case === "before" && Number.isSafeInteger(selection.value) && selection.value >= 0) {
    return { before: selection.value };
  }
  throw new UserError("Name a session, a project, or a time since 1970.");
}
