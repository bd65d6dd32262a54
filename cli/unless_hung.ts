import { UserError } from "../shared/errors.ts";

const PROBE_EVERY_MS = 2000;
const SILENCE_MS = 15_000;

/**
 * An import may rightly take an hour, so a request has no deadline.
 *
 * @throws {UserError} once the server at `url` has stopped giving even its status.
 */
export async function unlessHung<Reply>(url: string, reply: Promise<Reply>): Promise<Reply> {
  const hung = Promise.withResolvers<never>();
  const probe = (): void => {
    const signal = AbortSignal.timeout(SILENCE_MS);
    fetch(`${url}/status`, { signal }).then((status) => status.bytes()).catch(() => {
      if (!signal.aborted) return;
      hung.reject(new UserError(`The server at ${url} has not answered for ${SILENCE_MS / 1000} s. Restart it.`));
    });
  };
  const timer = setInterval(probe, PROBE_EVERY_MS);
  try {
    return await Promise.race([reply, hung.promise]);
  } finally {
    clearInterval(timer);
  }
}
