/** A project's key is its path, then its first commit once it has one, then its remote. */

const PATH = /^(?:[\\/]|[a-z]:[\\/])/i;
const COMMIT = /^(?:[\da-f]{40}|[\da-f]{64})$/;
const FINAL_STAGE = 2;

function stageOf(key: string): number {
  return PATH.test(key) ? 0 : COMMIT.test(key) ? 1 : FINAL_STAGE;
}

export function isFinalKey(key: string): boolean {
  return stageOf(key) === FINAL_STAGE;
}

/** Whether a folder that had the key `former` and now has `key` holds the same project, and not another in its place. */
export function isLaterKey(key: string, former: string): boolean {
  return stageOf(key) > stageOf(former);
}
