import { ConnectError } from "@connectrpc/connect";
import type { ComponentChildren, VNode } from "preact";
import { hrefWith } from "../state/route.ts";
import type { Data } from "../state/use_data.ts";
import { pixels } from "./pixels.ts";
import { t } from "./strings.ts";

export interface LoadedProps<Value> {
  data: Data<Value>;
  isEmpty?(value: NoInfer<Value>): boolean;
  /** What to say when `isEmpty`. By default, that the period holds nothing. */
  empty?: ComponentChildren;
  /** The height to keep while loading, in pixels, so that the page does not jump. */
  height?: number;
  children(value: NoInfer<Value>): ComponentChildren;
}

/** Shows `data` once it is there, and otherwise that it is loading, empty or failed. */
export function Loaded<Value>({ data, isEmpty, empty, height = 120, children }: LoadedProps<Value>): VNode {
  const { value, error, loading, stale, reload } = data;
  if (error !== undefined) return <Failure error={error} retry={reload} />;
  if (value === undefined) {
    return <div class="skeleton" style={pixels({ height })} role="status" aria-busy aria-label={t.loading} />;
  }
  return (
    <div class={stale ? "loaded stale" : "loaded"} aria-busy={loading}>
      {isEmpty?.(value) ? <Empty>{empty ?? t.nothing}</Empty> : children(value)}
    </div>
  );
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <div class="state">{children}</div>;
}

/** For a whole page that the filter leaves empty: it offers a way out. */
export function NothingMatches(): VNode {
  const cleared = { from: "", to: "", agent: "", project: "", model: "", host: "" };
  return (
    <>
      <strong>{t.nothing}</strong>
      <a class="button" href={hrefWith({ ...cleared, range: "all" })}>{t.widen}</a>
    </>
  );
}

export function Failure({ error, retry }: { error: unknown; retry(): void }): VNode {
  const { cause, rawMessage } = ConnectError.from(error);
  // A request that never reached the server fails with a TypeError.
  const unreachable = error instanceof ConnectError && cause instanceof TypeError;
  return (
    <div class="state" role="alert">
      <strong>{t.failed}</strong>
      <span>{unreachable ? t.unreachable : rawMessage}</span>
      <button type="button" class="button" onClick={retry}>{t.retry}</button>
    </div>
  );
}
