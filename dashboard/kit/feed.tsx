import "./feed.css";
import type { ComponentChildren, VNode } from "preact";
import { useShowMore } from "./show_more.tsx";

const MORE = 50;

interface FeedProps<Item> {
  items: readonly Item[];
  /** How many show at first. */
  limit: number;
  /** Keeps an item's state with it when newer ones arrive. */
  keyOf?(item: Item): string;
  children(item: Item): ComponentChildren;
}

/** A panel's list of things that take more than a line each. A child of class `headline` is an item's first line. */
export function Feed<Item>({ items, limit, keyOf, children }: FeedProps<Item>): VNode {
  const [shown, moreButton] = useShowMore(items, limit, MORE);
  return (
    <>
      <ul class="feed">{shown.map((item, at) => <li key={keyOf?.(item) ?? at}>{children(item)}</li>)}</ul>
      {moreButton}
    </>
  );
}
