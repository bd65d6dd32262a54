/** @returns nothing if `read` throws: a file may vanish or be unreadable at any moment. */
export function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
