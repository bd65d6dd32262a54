/** Small things that go inside a cell or a line. */
import type { ComponentChildren, VNode } from "preact";
import { CopyButton } from "./controls.tsx";
import { ago, fullTime, percent } from "./format.ts";

export type Tone = "neutral" | "accent" | "good" | "warn" | "bad";

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** A share of 1 as a bar. It is decoration: put the figure beside it. */
export function Meter({ share, tone = "accent", color }: { share: number; tone?: Tone; color?: string }): VNode {
  return (
    <span class={`meter ${tone}`} aria-hidden>
      <span style={{ width: `${Math.max(0, Math.min(1, share || 0)) * 100}%`, background: color }} />
    </span>
  );
}

/** A share of 1 as a bar and a percentage. */
export function Share({ share, tone }: { share: number; tone?: Tone }): VNode {
  return (
    <span class="share">
      <Meter share={share} tone={tone} /> {percent(share)}
    </span>
  );
}

export function Time({ at }: { at: number }): VNode {
  return <time title={fullTime(at)}>{ago(at)}</time>;
}

export function Notice({ tone = "warn", children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return <div class={`notice ${tone}`} role="note">{children}</div>;
}

/** Text as it was recorded, with a button that copies it. */
export function CodeBlock({ text }: { text: string }): VNode {
  return (
    <div class="code-block">
      <pre tabIndex={0}>{text}</pre>
      <CopyButton text={text} />
    </div>
  );
}

/** Names and their values, in two columns. A fact without a value is left out. */
export function Facts({ facts }: { facts: readonly (readonly [name: string, value: ComponentChildren])[] }): VNode {
  return (
    <dl class="facts">
      {facts.filter(([, value]) => value !== undefined && value !== "").map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
