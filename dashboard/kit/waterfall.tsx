import { ChevronDown, ChevronRight } from "lucide-preact";
import type { VNode } from "preact";
import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { BAD, seriesColor } from "./colors.ts";
import { duration } from "./format.ts";
import { pixels } from "./pixels.ts";
import { type Step, waterfallRows } from "./waterfall_rows.ts";

interface WaterfallProps {
  /** For screen readers. */
  label: string;
  steps: readonly Step[];
  selected?: string;
  onSelect(id: string): void;
  /** Beyond this many pixels it scrolls. */
  height?: number;
}

const ROW_HEIGHT = 26;
const SPARE_ROWS = 10;
const MAX_INDENT = 12;

/** Nested steps on a time axis. Only the rows in sight are drawn. Arrow keys move, fold and unfold. */
export function Waterfall({ label, steps, selected, onSelect, height = 520 }: WaterfallProps): VNode {
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  const [scrolled, setScrolled] = useState(0);
  const scroller = useRef<HTMLDivElement>(null);
  const prefix = useId();
  const rows = useMemo(() => waterfallRows(steps, collapsed), [steps, collapsed]);
  const [start, length] = useMemo(() => extentOf(steps), [steps]);
  const current = rows.findIndex(({ step }) => step.id === selected);
  const first = Math.max(0, Math.floor(scrolled / ROW_HEIGHT) - SPARE_ROWS);
  const shown = rows.slice(first, first + Math.ceil(height / ROW_HEIGHT) + 2 * SPARE_ROWS);
  const toggle = (id: string): void => setCollapsed(collapsed.symmetricDifference(new Set([id])));

  useLayoutEffect(() => {
    const [element, top] = [scroller.current!, current * ROW_HEIGHT];
    if (current >= 0) element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + ROW_HEIGHT - height));
  }, [selected]);

  function onKeyDown(event: KeyboardEvent): void {
    const moves: Record<string, number> = {
      ArrowDown: current + 1,
      ArrowUp: current - 1,
      Home: 0,
      End: rows.length - 1,
    };
    const target = rows[moves[event.key] ?? -1];
    if (target) onSelect(target.step.id);
    else if (selected && event.key === (collapsed.has(selected) ? "ArrowRight" : "ArrowLeft")) toggle(selected);
    else return;
    event.preventDefault();
  }

  return (
    <div class="waterfall">
      <div class="waterfall-axis" aria-hidden>
        <div>{[0, 1, 2, 3, 4].map((quarter) => <span key={quarter}>{duration(length * quarter / 4)}</span>)}</div>
      </div>
      <div
        ref={scroller}
        class="waterfall-rows"
        style={pixels({ maxHeight: height })}
        role="tree"
        tabIndex={0}
        aria-label={label}
        aria-activedescendant={shown[current - first] && `${prefix}-${current}`}
        onScroll={({ currentTarget }) => setScrolled(currentTarget.scrollTop)}
        onKeyDown={onKeyDown}
      >
        <div style={pixels({ height: rows.length * ROW_HEIGHT, paddingTop: first * ROW_HEIGHT })}>
          {shown.map(({ step, depth, hasChildren }, at) => (
            <div
              key={first + at}
              id={`${prefix}-${first + at}`}
              class="waterfall-row"
              style={pixels({ height: ROW_HEIGHT })}
              role="treeitem"
              aria-level={depth + 1}
              aria-selected={step.id === selected}
              aria-expanded={hasChildren ? !collapsed.has(step.id) : undefined}
              onClick={() => onSelect(step.id)}
            >
              <span class="waterfall-name" style={pixels({ paddingLeft: Math.min(depth, MAX_INDENT) * 14 })}>
                <span class="waterfall-fold" aria-hidden onClick={() => toggle(step.id)}>
                  {hasChildren && (collapsed.has(step.id) ? <ChevronRight /> : <ChevronDown />)}
                </span>
                <span class="cut" title={`${step.label} ${step.detail ?? ""}`}>
                  <span class={step.failed ? "bad" : undefined}>{step.label}</span>{" "}
                  <span class="note">{step.detail}</span>
                </span>
              </span>
              <span class="waterfall-track">
                <span
                  style={{
                    left: `${(step.start - start) / length * 100}%`,
                    width: `${Math.max(0, step.end - step.start) / length * 100}%`,
                    background: step.failed ? BAD : step.color ?? seriesColor(0),
                  }}
                />
              </span>
              <span class="note numeric">
                {duration(step.untimed ? undefined : Math.max(0, step.end - step.start))}
              </span>
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

function extentOf(steps: readonly Step[]): [start: number, length: number] {
  const start = steps.reduce((least, { start }) => Math.min(least, start), Infinity);
  return [start, steps.reduce((most, { end }) => Math.max(most, end - start), 0) || 1];
}
