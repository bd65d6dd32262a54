import type { Event } from "../../perception/events.ts";
import { digest } from "../../shared/digest.ts";
import type { TranscriptLine } from "../common/line_events.ts";
import type { Usage } from "./usage.ts";

/** What is remembered from one line of a rollout to the next. */
export interface RolloutState {
  threadId: string;
  /** The root thread, which differs from `threadId` for a subagent. */
  sessionId: string;
  openedAt?: number;
  paginated?: boolean;
  cwd?: string;
  gitBranch?: string;
  provider?: string;
  model?: string;
  serviceTier?: string;
  contextWindow?: number;

  parentId?: string;
  /** The oldest thread whose history this one has, or its own id. */
  lineage: string;
  /** Set while the lines are a copy of the parent's. `until` is the ordinal that ends the copy, if it is known. */
  copy?: { latest: number; until?: number };
  /** True for a fork that copies no lines, until the model first answers in it. */
  startsAtParentsTotal?: boolean;

  turnId?: string;
  /** True once a line has reported a call by itself, after which running totals only repeat such lines. */
  hasRecords?: boolean;
  total?: Usage;
  lastQuotas?: string;
  /** True from a prompt until the event that repeats it. */
  prompted?: boolean;
  /** The calls that have no result yet, and the commands that outlived theirs, by process. */
  openTools: [string, OpenTool][];
  running: [string, string][];
}

export interface OpenTool {
  toolName: string;
  /** True if another line has told how it ended. */
  ended?: boolean;
  /** The process that it polls. */
  polls?: string;
}

export interface Line extends Omit<TranscriptLine, "uuid"> {
  state: RolloutState;
}

export type Reader = (payload: unknown, line: Line) => Event[] | undefined;

/** Older lines have no id, and a copy has a new time and offset. So a line is named by its turn and what it holds. */
export function named(line: Line, ...content: (string | undefined)[]): TranscriptLine {
  const { turnId, lineage, total } = line.state;
  return { ...line, uuid: digest([turnId ?? `${lineage}:${total?.input}`, ...content].join("\0")) };
}
