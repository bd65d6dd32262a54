/** A map that forgets its least recently set entry once it is full. It iterates oldest first. */
export class RecentMap<Key, Value> extends Map<Key, Value> {
  constructor(readonly capacity: number) {
    super();
  }

  override set(key: Key, value: Value): this {
    this.delete(key);
    super.set(key, value);
    if (this.size > this.capacity) this.delete(this.keys().next().value as Key);
    return this;
  }

  /** The value for `key`, made if need be, which is now the most recent. */
  touch(key: Key, make: () => Value): Value {
    const value = this.get(key) ?? make();
    this.set(key, value);
    return value;
  }

  newestFirst(): Value[] {
    return [...this.values()].reverse();
  }
}

/** Appends to a list that keeps only its last `capacity` items. */
export function pushRecent<Item>(list: Item[], item: Item, capacity: number): void {
  if (list.push(item) > capacity) list.shift();
}
