/** The share of requests that failed. */
export function errorRate({ calls, failedCalls }: { calls: number; failedCalls: number }): number | undefined {
  return calls + failedCalls === 0 ? undefined : failedCalls / (calls + failedCalls);
}
