/** One entry of a session: a line of a JSONL file, or a row of the database. */
import { basename } from "node:path";
import * as v from "valibot";
import type { Event } from "../../perception/events.ts";
import { id, maybe, maybeText, time } from "../common/fields.ts";
import type { LineFormat } from "../common/json_lines.ts";
import { stepOf } from "../common/line_events.ts";
import { type Line, readMessage, type SessionState } from "./messages.ts";
import { sessionIdOf } from "./paths.ts";

const READ = new Set(["session", "message", "compaction", "reset"]);
const BOOKKEEPING = /^(\w+_change|custom|custom_message|label|leaf|session_info|branch_summary)$/;

const Entry = v.object({
  timestamp: time,
  id: maybe(id),
  cwd: maybeText,
  parentSession: maybeText,
  message: v.optional(v.unknown()),
});

export const entryFormat: LineFormat<SessionState> = {
  start: (path) => ({ sessionId: sessionIdOf(path, basename(path).replace(/\.jsonl.*/, "")), path }),

  parse(body: unknown, state: SessionState, offset: number): Event[] | undefined {
    const { type } = v.parse(v.object({ type: v.string() }), body);
    if (!READ.has(type)) return BOOKKEEPING.test(type) ? [] : undefined;
    const { timestamp: ts, id, cwd, parentSession, message } = v.parse(Entry, body);
    if (type === "session") {
      // After a reset the file keeps its name, and only this line has the new id.
      if (id !== undefined) state.sessionId = sessionIdOf(state.path, id);
      Object.assign(state, { cwd, forkedAt: parentSession && ts });
    }
    const line: Line = {
      where: { ts, agentSource: "openclaw", sessionId: state.sessionId },
      // Ids of eight digits repeat by chance.
      uuid: `${id ?? `${state.sessionId}:${offset}`}:${ts}`,
      offset,
      inherited: ts < (state.forkedAt ?? ts),
      state,
    };

    if (type === "message") return readMessage(message, line);
    if (type === "compaction") return stepOf(line, "PostCompact");
    if (type === "reset") return stepOf(line, "SessionStart", { trigger: "clear" });
    const forkedFrom = parentSession && entryFormat.start(parentSession).sessionId;
    return [
      { kind: "session", ...line.where, cwd, forkedFrom },
      ...stepOf(line, "SessionStart", { trigger: forkedFrom ? "fork" : "startup" }),
    ];
  },
};
