import type { ComponentChildren, VNode } from "preact";
import { Loaded, type LoadedProps } from "./states.tsx";

interface PanelProps {
  title: string;
  /** A few quiet words after the title. */
  note?: ComponentChildren;
  actions?: ComponentChildren;
  /** Columns out of the grid's twelve. A narrow window stacks the panels. */
  span?: 3 | 4 | 5 | 6 | 7 | 8 | 9 | 12;
}

/** Lays out panels. */
export function Grid({ children }: { children: ComponentChildren }): VNode {
  return <div class="grid">{children}</div>;
}

export function Panel(
  { title, note, actions, span = 12, children }: PanelProps & { children: ComponentChildren },
): VNode {
  return (
    <section class="panel" style={{ "--span": span }} aria-label={title}>
      <header>
        <h2>{title}</h2>
        {note && <span class="note">{note}</span>}
        {actions && <div class="actions">{actions}</div>}
      </header>
      <div class="panel-body">{children}</div>
    </section>
  );
}

/** A panel whose body waits for its data. */
export function DataPanel<Value>(props: PanelProps & LoadedProps<Value>): VNode {
  return (
    <Panel {...props}>
      <Loaded {...props} />
    </Panel>
  );
}
