import * as v from "valibot";
import type { Event } from "../../perception/events.ts";
import { isInjectedContext } from "../common/authorship.ts";
import { id, maybe, maybeText } from "../common/fields.ts";
import { activityOf, messageOf } from "../common/line_events.ts";
import { Usage } from "./calls.ts";
import { isTypedByPerson } from "./prompts.ts";
import { purposeOf } from "./telemetry.ts";
import { callOf, callsOf, type Line } from "./transcript_line.ts";

const SystemLine = v.object({
  subtype: maybeText,
  compactMetadata: maybe(v.object({ trigger: maybeText })),
  error: maybe(v.object({ requestId: maybe(id), formatted: maybeText, status: maybe(v.number()) })),
});

const AttachmentLine = v.object({
  attachment: v.object({
    type: v.string(),
    content: maybe(v.array(v.string())),
    prompt: maybeText,
    source: maybeText,
    sent: maybe(v.object({ model: maybeText })),
    came: maybe(v.object({ requestId: maybe(id), usage: Usage })),
  }),
});

export function readSystemLine(body: unknown, line: Line): Event[] {
  const { subtype, compactMetadata, error } = v.parse(SystemLine, body);
  if (subtype === "compact_boundary" && !line.inherited) {
    return [{ ...activityOf(line, "PostCompact"), trigger: compactMetadata?.trigger }];
  }
  if (subtype !== "api_error") return [];
  // An attempt that was retried. No other source tells of it.
  return [
    callOf(line, { requestId: error?.requestId }, { error: error?.formatted ?? String(error?.status ?? "error") }),
  ];
}

export function readAttachmentLine(body: unknown, line: Line): Event[] {
  const { type, content, prompt, source, sent, came } = v.parse(AttachmentLine, body).attachment;
  if (type === "hook_additional_context" && content) {
    return content.map((text, index) =>
      messageOf(line, index, {
        messageType: "user",
        author: isInjectedContext(text) ? "tma1" : "system",
        content: text,
      })
    );
  }
  // What the user typed while the agent was at work.
  if (type === "queued_command" && prompt) {
    const author = isTypedByPerson(prompt) ? "person" : "system";
    return [messageOf(line, 0, { messageType: "user", author, content: prompt })];
  }

  if (type !== "model_call") return [];
  if (sent) line.state.sideCall = sent;
  if (!came) return [];
  const facts = { model: line.state.sideCall?.model, purpose: purposeOf(source) };
  return callsOf(line, { requestId: came.requestId }, facts, came.usage);
}
