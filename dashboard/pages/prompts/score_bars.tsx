import type { VNode } from "preact";
import { count } from "../../kit/format.ts";
import { labelOf } from "../../kit/label_of.ts";
import { Meter } from "../../kit/marks.tsx";
import { dimensions } from "./strings.ts";

/** Unlike a ranking, each bar is a share of full marks. */
export function ScoreBars(
  { scores, outOf }: { scores: { name: string; note?: string; value?: number }[]; outOf: number },
): VNode {
  return (
    <ul class="ranking">
      {scores.map(({ name, note, value }) => (
        <li key={name}>
          <span class="cut" title={note}>
            {labelOf(dimensions, name)}&ensp;<span class="note">{note}</span>
          </span>
          <data value={value}>{count(value)}</data>
          <Meter share={(value ?? 0) / outOf} />
        </li>
      ))}
    </ul>
  );
}
