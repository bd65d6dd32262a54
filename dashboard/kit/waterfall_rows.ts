export interface Step {
  id: string;
  parentId?: string;
  label: string;
  /** Quiet words after the label. */
  detail?: string;
  start: number;
  end: number;
  color?: string;
  failed?: boolean;
  /** Nothing says how long it took. */
  untimed?: boolean;
}

export interface StepRow {
  step: Step;
  depth: number;
  hasChildren: boolean;
}

/** Each step below its parent, in order of time. A step whose parent is missing, or is its own descendant, is a root. */
export function waterfallRows(steps: readonly Step[], collapsed: ReadonlySet<string>): StepRow[] {
  const ordered = steps.toSorted((a, b) => a.start - b.start);
  const ids = new Set<string | undefined>(steps.map(({ id }) => id));
  const children = Map.groupBy(ordered, ({ parentId }) => ids.has(parentId) ? parentId : undefined);
  const seen = new Set<Step>();
  const rows: StepRow[] = [];
  for (const root of [...children.get(undefined) ?? [], ...ordered]) {
    const stack = [{ step: root, depth: 0, hidden: false }];
    while (stack.length > 0) {
      const { step, depth, hidden } = stack.pop()!;
      if (seen.has(step)) continue;
      seen.add(step);
      const below = (children.get(step.id) ?? []).filter((child) => !seen.has(child));
      if (!hidden) rows.push({ step, depth, hasChildren: below.length > 0 });
      for (const child of below.reverse()) {
        stack.push({ step: child, depth: depth + 1, hidden: hidden || collapsed.has(step.id) });
      }
    }
  }
  return rows;
}
