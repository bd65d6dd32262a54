import * as v from "valibot";
import { SessionService } from "../../proto/gen/tma1/v1/session_pb.ts";
import { clampedNumber } from "../arguments.ts";
import { fittingLast, Head, headOf, MAX_RESULT_CHARS, maybeNumber, maybeText, Message, messageOf } from "../results.ts";
import { defineTool } from "../tool.ts";

export const getSessionTranscript = defineTool({
  name: "get_session_transcript",
  title: "Session transcript",
  description: "Reads one session's conversation, a page at a time from its end. Each page reads oldest first.",
  input: {
    session_id: v.pipe(v.string(), v.description("A session's id, or at least 6 characters of it")),
    message_limit: v.optional(clampedNumber("Messages on the page", 1, 200), 40),
    offset: v.optional(clampedNumber("Messages to skip from the end: the next_offset of the page before", 0, 1e9), 0),
    content_chars: v.optional(clampedNumber("Where each message is cut", 100, 8000), 1200),
    message_type: v.optional(
      v.pipe(v.picklist(["user", "assistant", "thinking", "tool_use", "tool_result"]), v.description("Only these")),
    ),
  },
  output: {
    ...v.partial(Head).entries,
    message_count: v.number(),
    total_messages: maybeNumber,
    offset: v.number(),
    has_more: v.boolean(),
    next_offset: maybeNumber,
    messages: v.array(Message),
    candidates: v.optional(v.array(v.object({ ...Head.entries, title: maybeText }))),
  },

  run: async ({ session_id: id, message_limit, offset, content_chars, message_type }, { ask }) => {
    const { candidates } = await ask(SessionService, (client) => client.resolveSession({ id }));
    const [head, other] = candidates;
    const empty = { message_count: 0, offset, has_more: false, messages: [] };
    if (!head) return { ...empty, note: `There is no session "${id}". The start of an id needs 6 characters.` };
    if (other) {
      const listed = candidates.map((candidate) => ({ ...headOf(candidate), title: candidate.title }));
      return { ...empty, candidates: listed, note: `"${id}" may mean several sessions. Give more of the id.` };
    }

    const { messages: page, total } = await ask(SessionService, (client) =>
      client.getConversation({
        sessionId: head.sessionId,
        fromEnd: true,
        offset,
        limit: message_limit,
        contentChars: content_chars,
        messageTypes: message_type && [message_type],
        // A subagent's task and a compaction's summary are the system's.
        authors: ["person", "model", "tool", "system"],
      }));
    const messages = fittingLast(page.map(messageOf), MAX_RESULT_CHARS);
    const end = offset + messages.length;
    return {
      ...headOf(head),
      message_count: messages.length,
      total_messages: total,
      offset,
      has_more: end < total,
      next_offset: end < total ? end : undefined,
      messages,
      note: messages.length > 0 ? undefined : `The session has ${total} such messages.`,
    };
  },
});
