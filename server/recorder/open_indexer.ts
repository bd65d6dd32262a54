import { storeDir } from "../../shared/data_dir.ts";
import type { Settings } from "../../shared/settings.ts";
import type { Store } from "../../store/store.ts";
import { FtsIndexer } from "./fts_indexer.ts";
import type { Indexer } from "./indexer.ts";

/** Other machines write to a shared database too, so a file on this one could not keep up. Search scans it. */
const NO_INDEX: Indexer = {
  pending: 0,
  find: () => Promise.resolve(undefined),
  add: () => Promise.resolve(),
  start: () => {},
  sync: () => {},
  erase: () => Promise.resolve(),
  close: () => Promise.resolve(),
};

export function openIndexer(store: Store, { dataDir }: Settings, isImporting: () => boolean): Indexer {
  return store.engine.name === "duckdb" ? new FtsIndexer(store, storeDir(dataDir), isImporting) : NO_INDEX;
}
