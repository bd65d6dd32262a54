import type { ComponentChildren, VNode } from "preact";
import { type Format, percent } from "./format.ts";
import { t } from "./strings.ts";

export interface StatProps {
  label: string;
  value: number | undefined;
  format: Format;
  /** The figure leaves something out. */
  atLeast?: boolean;
  /** The same figure in the previous period. */
  before?: number;
  /** Colours the change. Without it, more is neither good nor bad. */
  better?: "lower" | "higher";
  note?: ComponentChildren;
  trend?: readonly (number | undefined)[];
}

/** A row of `Stat` tiles. */
export function Stats({ children }: { children: ComponentChildren }): VNode {
  return <dl class="stats">{children}</dl>;
}

export function Stat({ label, value, format, atLeast, before, better, note, trend }: StatProps): VNode {
  const change = before && value !== undefined ? value / before - 1 : undefined;
  return (
    <div class="stat">
      <dt>{label}</dt>
      <dd class="stat-line">
        <data class="stat-value" value={value}>{atLeast && <span class="neutral">≥&nbsp;</span>}{format(value)}</data>
        {change !== undefined && <Change change={change} better={better} />}
      </dd>
      <dd class="note">{note ?? (before !== undefined && t.before({ value: format(before) }))}</dd>
      {trend && <Sparkline values={trend} />}
    </div>
  );
}

function Change({ change, better }: { change: number } & Pick<StatProps, "better">): VNode | null {
  if (Math.abs(change) < 0.005) return null;
  // A few percent are noise.
  const tone = better && Math.abs(change) >= 0.05 ? (change < 0 === (better === "lower") ? "good" : "bad") : "";
  const size = change >= 10 ? `${Math.round(change + 1)}×` : percent(Math.round(Math.abs(change) * 100) / 100);
  return <span class={`change ${tone}`}>{change > 0 ? "↑" : "↓"} {size}</span>;
}

function Sparkline({ values }: { values: readonly (number | undefined)[] }): VNode {
  const top = Math.max(...values.map((value) => value ?? 0)) || 1;
  return (
    <dd class="sparkline" aria-hidden>
      <svg viewBox={`0 0 ${values.length} 1`} preserveAspectRatio="none">
        {values.map((value = 0, at) => {
          const height = Math.max(value / top, 0.04);
          return <rect key={at} x={at + 0.12} width={0.76} y={1 - height} height={height} />;
        })}
      </svg>
    </dd>
  );
}
