import * as v from "valibot";
import type { Event } from "../../perception/events.ts";
import { id, maybe, maybeText, time } from "../common/fields.ts";
import type { LineFormat } from "../common/json_lines.ts";
import { readItem, readToolEnd } from "./rollout_items.ts";
import type { Line, Reader, RolloutState } from "./rollout_line.ts";
import { readPromptEvent, readResponseItem } from "./rollout_responses.ts";
import { readMeta, readSettings, readStep, readTurnContext, readTurnStart } from "./rollout_thread.ts";
import { readTokenCount, readUsageRecord } from "./rollout_usage.ts";

/** A copy is written at once, and no model answers this fast. */
const COPY_GAP_MS = 1000;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/;
const TIME_ORDERED_UUID = /^[\da-f]{8}-[\da-f]{4}-7/;

const READERS = new Map<string, Reader>([
  ["session_meta", readMeta],
  ["turn_context", readTurnContext],
  ["token_usage_record", readUsageRecord],
  ["response_item", readResponseItem],
  ["compacted", readStep("PostCompact")],
  ["task_started", readTurnStart],
  ["task_complete", readStep("SubagentStop")],
  ["turn_aborted", readStep("Interrupt")],
  ["thread_settings_applied", readSettings],
  ["token_count", readTokenCount],
  ["item_completed", readItem],
  ["user_message", readPromptEvent],
  ["exec_command_end", readToolEnd],
  ["patch_apply_end", readToolEnd],
  ["mcp_tool_call_end", readToolEnd],
]);

/** Lines that repeat others, or that tell nothing of usage or the conversation. */
const BOOKKEEPING =
  /^(world_state|error|context_compacted|(agent|collab|thread|undo|guardian|sub_agent|inter_agent|dynamic_tool|view_image|web_search|image_generation)_\w+|\w+_review_mode)$/;

const Envelope = v.object({
  type: v.string(),
  timestamp: maybe(time),
  ordinal: maybe(v.number()),
  payload: maybe(v.object({ type: maybeText, thread_id: maybe(id), turn_id: maybe(id) })),
});
type Envelope = v.InferOutput<typeof Envelope>;

export const rolloutFormat: LineFormat<RolloutState> = {
  start(path: string): RolloutState {
    const name = /([^\\/]*)\.jsonl(?:\.zst)?$/.exec(path)?.[1] ?? path;
    const threadId = UUID.exec(name)?.[0] ?? name;
    return { threadId, sessionId: threadId, lineage: threadId, openTools: [], running: [] };
  },

  parse(body: unknown, state: RolloutState, offset: number): Event[] | undefined {
    const envelope = v.parse(Envelope, body);
    const type = envelope.type === "event_msg" ? envelope.payload?.type ?? "" : envelope.type;
    const read = READERS.get(type);
    if (!read) return BOOKKEEPING.test(type) ? [] : undefined;

    const ts = v.parse(v.number(), envelope.timestamp);
    if (state.copy && endsCopy(envelope, ts, state)) state.copy = undefined;
    if (state.copy) state.copy.latest = Math.max(state.copy.latest, ts);
    const { sessionId, threadId } = state;
    const line: Line = {
      where: { ts, agentSource: "codex", sessionId, agentId: threadId === sessionId ? undefined : threadId },
      offset,
      inherited: state.copy !== undefined,
      state,
    };
    return read(Reflect.get(body as object, "payload"), line);
  },
};

/** Whether a line is the thread's own. Each version of Codex marks that in another way, and the oldest not at all. */
function endsCopy({ ordinal, payload }: Envelope, ts: number, { copy, threadId }: RolloutState): boolean {
  const { latest, until } = copy!;
  if (payload?.thread_id === threadId || (until !== undefined && ordinal !== undefined && ordinal >= until)) {
    return true;
  }
  const turnId = payload?.turn_id ?? "";
  if (TIME_ORDERED_UUID.test(turnId) && TIME_ORDERED_UUID.test(threadId)) return turnId > threadId;
  return ts > latest + COPY_GAP_MS;
}
