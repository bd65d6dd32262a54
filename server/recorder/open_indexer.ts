import { storeDir } from "../../shared/data_dir.ts";
import type { Settings } from "../../shared/settings.ts";
import { findByFulltext } from "../../store/greptimedb/fulltext.ts";
import type { Store } from "../../store/store.ts";
import { FtsIndexer } from "./fts_indexer.ts";
import type { Indexer } from "./indexer.ts";

export function openIndexer(store: Store, { dataDir }: Settings, isImporting: () => boolean): Indexer {
  if (store.engine.name === "duckdb") return new FtsIndexer(store, storeDir(dataDir), isImporting);
  // GreptimeDB keeps its own index in step, for every machine that writes to it.
  return {
    pending: 0,
    find: (query, period) => findByFulltext(store, query, period),
    add: () => Promise.resolve(),
    start: () => {},
    sync: () => {},
    erase: () => Promise.resolve(),
    close: () => Promise.resolve(),
  };
}
