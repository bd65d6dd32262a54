import type { Event } from "../../perception/events.ts";
import type { SearchIndex } from "../../store/search/search_index.ts";

/** A search index, and what keeps it in step with the store. */
export interface Indexer extends SearchIndex {
  /** Above zero while something that is stored cannot be found yet. */
  readonly pending: number;
  /** Takes events that were just stored. It resolves when there is room for more, and never fails. */
  add(events: readonly Event[]): Promise<void>;
  /** Until it is called nothing is indexed, so that a command which opens the store for a moment loses no time. */
  start(): void;
  /** To be called after messages were added to or removed from the store in any other way. */
  sync(): void;
  /** The same, and once it resolves the index holds no word of a removed message. */
  erase(): Promise<void>;
  close(): Promise<void>;
}
