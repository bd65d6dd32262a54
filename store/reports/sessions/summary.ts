import type { Reader } from "../../engine.ts";
import { sql } from "../../sql.ts";
import { toolCalls } from "../../tables.ts";
import type { ToolCallRow } from "../../tool_calls.ts";
import { sessionRows } from "../session_rows.ts";
import type { ConversationPage } from "./conversation.ts";
import { type Exchange, exchange } from "./exchange.ts";
import type { SessionHead } from "./heads.ts";
import { type Failures, failures, type ToolWork, toolWork } from "./tool_work.ts";
import { type SessionTotals, sessionTotals } from "./totals.ts";

type Action = Pick<ToolCallRow, "ts" | "toolName" | "filePath" | "command" | "outcome" | "agentId">;

export interface SessionSummary extends Exchange, ToolWork, Partial<Failures> {
  head: SessionHead;
  totals?: SessionTotals;
  actions: Action[];
}

export interface SummaryParts {
  actionLimit: number;
  skipTotals?: boolean;
  /** Leaves out the prompts, the answer and the failed commands. */
  skipTexts?: boolean;
  /** Messages to give with the texts. */
  page?: ConversationPage;
}

/** What was asked of a session, what it answered, and what it did on the way. */
export async function sessionSummary(reader: Reader, head: SessionHead, parts: SummaryParts): Promise<SessionSummary> {
  const { sessionId } = head;
  const { actionLimit, skipTotals, skipTexts, page } = parts;
  const [said, failed, totalsOf, work, actions] = await Promise.all([
    skipTexts ? undefined : exchange(reader, head, page),
    skipTexts ? undefined : failures(reader, sessionId),
    skipTotals ? undefined : sessionTotals(reader, [sessionId]),
    toolWork(reader, sessionId),
    actionLimit === 0 ? [] : reader.query<Action>(sql`
      SELECT ts, tool_name, file_path, command, outcome, agent_id FROM ${sessionRows(toolCalls, [sessionId], reader)}
      ORDER BY ts DESC, tool_use_id DESC LIMIT ${actionLimit}`),
  ]);
  return { head, totals: totalsOf?.(sessionId), ...said, ...work, ...failed, actions: actions.reverse() };
}
