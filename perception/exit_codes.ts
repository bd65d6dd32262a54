/** Ended by SIGHUP, SIGINT, SIGKILL or SIGTERM, which says nothing of the code. */
export function wasStopped(exitCode = 0): boolean {
  return [129, 130, 137, 143].includes(exitCode);
}
