/** Small tables of what pages need from among all the text, which is too slow to read for each request. */
import type { MessageEvent, SignalEvent } from "../perception/events.ts";
import { clipText } from "../shared/clip.ts";
import type { Writer } from "./engine.ts";
import { compare, mergeRows } from "./merge_rows.ts";
import type { RowOf } from "./table.ts";
import { securitySignals, typedPrompts } from "./tables.ts";

type SignalRow = RowOf<typeof securitySignals>;
type PromptRow = RowOf<typeof typedPrompts>;

const PROMPT_CHARS = 2000;

export async function writeExtracts(
  writer: Writer,
  { message = [], signal = [] }: { message?: MessageEvent[]; signal?: SignalEvent[] },
  host: string,
): Promise<void> {
  const signals = signal.map((event) => {
    const { toolUseId, messageId, category, label } = event;
    return { ...event, host, signalId: `${toolUseId ?? messageId}/${category}/${label}` };
  });
  await mergeRows(writer, securitySignals, signals, mergeSignals);

  // An application builds its own prompts, whatever role it gives them.
  const prompts = message.filter(({ agentSource }) => agentSource !== "genai")
    .filter(({ author, messageType, agentId, inherited, content }) =>
      author === "person" && messageType === "user" && !agentId && !inherited && /\S/.test(content)
    )
    .map((block) => ({ ...block, host, content: clipText(block.content, PROMPT_CHARS) }));
  await mergeRows(writer, typedPrompts, prompts, mergePrompts);
}

/** A hook and a transcript tell of one call at slightly different times. */
export function mergeSignals(a: SignalRow, b: SignalRow): SignalRow {
  return (a.ts - b.ts || compare(a.excerpt, b.excerpt) || compare(a.agentId, b.agentId)) <= 0 ? a : b;
}

export function mergePrompts(a: PromptRow, b: PromptRow): PromptRow {
  return (a.ts - b.ts || compare(a.content, b.content)) <= 0 ? a : b;
}
