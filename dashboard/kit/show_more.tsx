import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { t } from "./strings.ts";

/** The first `limit` items, and while any are left a button that adds `step` more. */
export function useShowMore<Item>(items: readonly Item[], limit: number, step: number): [Item[], VNode | false] {
  const [extra, setExtra] = useState(0);
  const shown = items.slice(0, limit + extra);
  const button = items.length > shown.length && (
    <button
      type="button"
      class="more"
      onClick={() => setExtra(extra + step)}
    >
      {t.showMore({ count: Math.min(step, items.length - shown.length) })}
    </button>
  );
  return [shown, button];
}
