import { useEffect, useRef, useState } from "preact/hooks";
import { now } from "./clock.ts";
import { type Route, route } from "./route.ts";

export interface Data<Value> {
  /** The latest answer. It stays while the next one loads. */
  value?: Value;
  error?: unknown;
  loading: boolean;
  /** True while `value` answers a view that the user has left. A refresh does not make it so. */
  stale?: boolean;
  reload(): void;
}

export interface DataOptions {
  /** Also loads again this long after each answer, in ms, while the page is in sight. */
  every?: number;
  /** False for what should not run again when the dashboard refreshes. */
  refreshes?: boolean;
}

/**
 * Calls `load` with `request`, and again whenever the request's content changes or the dashboard refreshes.
 *
 * @example const tools = useData(api(PerformanceService).getTools, { filter: filter.value });
 */
export function useData<Request, Value>(
  load: (request: Request, options: { signal: AbortSignal }) => Promise<Value>,
  request: Request,
  { every, refreshes = true }: DataOptions = {},
): Data<Value> {
  const [reloads, setReloads] = useState(0);
  const [answer, setAnswer] = useState<{ key?: string; view?: Route; value?: Value; error?: unknown }>({});
  const key = JSON.stringify([request, reloads, refreshes && now.value]);
  const view = route.peek();
  const reload = useRef(() => setReloads((count) => count + 1)).current;

  useEffect(() => {
    const abort = new AbortController();
    const { signal } = abort;
    load(request, { signal }).then(
      (value) => signal.aborted || setAnswer({ key, view, value }),
      (error) => signal.aborted || setAnswer({ key, error }),
    );
    return () => abort.abort();
  }, [key]);

  const loading = answer.key !== key;
  useEffect(() => {
    if (!every || loading) return;
    const timer = setInterval(() => document.hidden || reload(), every);
    return () => clearInterval(timer);
  }, [every, loading]);

  return { value: answer.value, error: answer.error, loading, stale: loading && answer.view !== view, reload };
}
