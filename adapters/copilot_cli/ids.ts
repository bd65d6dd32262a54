export function sessionIdOf(ownId: string): string {
  return `cp:${ownId}`;
}

/** Joins a usage record to its span. Local model servers reuse response ids, so the id alone does not name a call. */
export function responseKey(sessionId: string, responseId: string, outputTokens = 0): string {
  return `${sessionId}:${responseId}:${outputTokens}`;
}

/** A failed call has no id that a span and the transcript share. */
export function failureScope(sessionId: string): string {
  return `${sessionId}:failed`;
}
