/** A failure that its message explains in full. It is shown without a stack. */
export class UserError extends Error {
  override name = "UserError";
}

/** Goes by name, because an error that crossed from a worker has lost its class. */
export function isUserError(error: unknown): error is Error & { name: "UserError" } {
  return error instanceof Error && error.name === "UserError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
