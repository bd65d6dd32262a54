import type { Filter } from "../reports/filter.ts";
import type { Query } from "./query.ts";

export type Period = Pick<Filter, "since" | "until">;

/** Names one stored message. */
export interface MessageKey {
  sessionId: string;
  messageId: string;
  ts: number;
}

/** A session that may hold what is looked for. */
export interface Lead {
  sessionId: string;
  /** How many of its messages may match. */
  count: number;
  /** From `relevanceOf`. */
  relevance: number;
}

/** May name messages that do not match, but leaves out none that does. */
export interface Leads {
  sessions: Lead[];
  /** True if all that are counted do match. */
  exact: boolean;
  /** Up to `count` messages of each of these sessions, the most telling first. */
  best(sessionIds: string[], count: number): Promise<MessageKey[]>;
}

/** Tells search where to look. Search reads the messages from the store, and decides by itself what matches. */
export interface SearchIndex {
  /** @returns nothing if it cannot narrow this query down. The messages are then scanned. */
  find(query: Query, period: Period): Promise<Leads | undefined>;
}
