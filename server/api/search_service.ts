import type { ServiceImpl } from "@connectrpc/connect";
import type { SearchService } from "../../proto/gen/tma1/v1/search_pb.ts";
import { UserError } from "../../shared/errors.ts";
import { search, type SearchResult } from "../../store/search/search.ts";
import type { Recorder } from "../recorder/recorder.ts";
import { within } from "./within.ts";

const SESSIONS = { usual: 10, max: 100 };
const SNIPPETS = { usual: 3, max: 20 };

/** More than a live session writes at once. */
const IMPORT_BYTES = 1 << 20;
const MAX_OFFSET = 1000;

export function searchService(recorder: Recorder): ServiceImpl<typeof SearchService> {
  return {
    async search(
      { query, filter, place, offset, limit, snippetLimit },
    ): Promise<SearchResult & { incomplete: boolean }> {
      if (offset > MAX_OFFSET) throw new UserError(`The offset can be at most ${MAX_OFFSET}. Narrow the search.`);
      const incomplete = recorder.tailer.progress().bytesPending > IMPORT_BYTES;
      if (filter?.project) await recorder.projectKeys.meet(filter.project);
      const result = await search(recorder.store, recorder.indexer, {
        query,
        scope: { ...filter, place },
        offset,
        limit: within(SESSIONS, limit),
        snippetLimit: within(SNIPPETS, snippetLimit),
      });
      return { ...result, incomplete };
    },
  };
}
