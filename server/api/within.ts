/** What was asked for, up to `max`. Zero asks for the usual. */
export function within({ usual, max }: { usual: number; max: number }, asked: number): number {
  return asked > 0 ? Math.min(asked, max) : usual;
}
