import type { Event } from "../../perception/events.ts";
import type { TranscriptLine } from "../common/line_events.ts";
import type { NestedCounts } from "../common/token_counts.ts";

/** What is remembered from one line of a transcript to the next. */
export interface FileState {
  sessionId: string;
  /** Until a line is this late, the lines are a fork's copy of its parent's. */
  copiedBefore?: number;
  cwd?: string;
  gitBranch?: string;
  model?: string;
  /** A digest of the reason with which a hook last blocked a stop. */
  blockReason?: string;
  /** True once a line has reported a call by itself, after which the totals at exit only repeat such lines. */
  hasRecords?: boolean;
  /** The totals at the last exit, by model. */
  totals: [string, ModelTotal][];
  openTools: [string, { toolName: string; matchId?: string }][];
}

export type ModelTotal = Required<NestedCounts> & { calls: number };

export interface Line extends TranscriptLine {
  state: FileState;
}

export type Reader = (data: unknown, line: Line) => Event[];
