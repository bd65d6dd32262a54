import type { CallStep, Mark, Timeline, ToolStep } from "../../../proto/gen/tma1/v1/replay_pb.ts";

/** A prompt, and all that began before the next one. */
export interface Turn {
  /** Absent for what came before the first. */
  prompt?: Mark;
  start: number;
  end: number;
  calls: CallStep[];
  tools: ToolStep[];
  permissions: Mark[];
  compactions: Mark[];
}

export function startOf({ ts, durationMs = 0 }: CallStep): number {
  return ts - durationMs;
}

export function turnsOf(timeline: Timeline): Turn[] {
  const turns = [undefined, ...timeline.prompts].map((prompt): Turn => {
    const [start, end] = [prompt?.ts ?? Infinity, prompt?.ts ?? 0];
    return { prompt, start, end, calls: [], tools: [], permissions: [], compactions: [] };
  });
  function deal<Item extends { ts: number }>(
    items: readonly Item[],
    into: (turn: Turn) => Item[],
    extent = ({ ts }: Item): [number, number] => [ts, ts],
  ): void {
    let at = 0;
    for (const item of items) {
      while (item.ts >= (timeline.prompts[at]?.ts ?? Infinity)) at++;
      const [turn, [start, end]] = [turns[at]!, extent(item)];
      into(turn).push(item);
      [turn.start, turn.end] = [Math.min(turn.start, start), Math.max(turn.end, end)];
    }
  }
  deal(timeline.calls, ({ calls }) => calls, (call) => [startOf(call), call.ts]);
  deal(timeline.tools, ({ tools }) => tools, ({ ts, endedAt = ts }) => [ts, Math.max(ts, endedAt)]);
  deal(timeline.permissions, ({ permissions }) => permissions);
  deal(timeline.compactions, ({ compactions }) => compactions);
  return turns.filter(({ end }) => end > 0);
}
