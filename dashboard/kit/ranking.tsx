import type { ComponentChildren, VNode } from "preact";
import type { Format } from "./format.ts";
import { Meter } from "./marks.tsx";

export interface Ranked {
  label: ComponentChildren;
  value: number | undefined;
  color?: string;
  href?: string;
}

/** A short list, each item with its figure and its share of the largest. */
export function Ranking({ items, format }: { items: readonly Ranked[]; format: Format }): VNode {
  const top = Math.max(...items.map(({ value = 0 }) => value));
  return (
    <ul class="ranking">
      {items.map(({ label, value, color, href }, at) => (
        <li key={at}>
          {href ? <a class="cut" href={href}>{label}</a> : <span class="cut">{label}</span>}
          <data value={value}>{format(value)}</data>
          <Meter share={(value ?? 0) / top} color={color} />
        </li>
      ))}
    </ul>
  );
}
