import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Status, StatusService, type TranscriptProgress } from "../../../proto/gen/tma1/v1/status_pb.ts";
import { bytes } from "../../kit/format.ts";
import { Notice } from "../../kit/marks.tsx";
import { api } from "../../state/api.ts";
import { refresh } from "../../state/clock.ts";
import { type Data, useData } from "../../state/use_data.ts";
import { t } from "./strings.ts";

const POLL_MS = 1000;

/** Follows the server's status, and refreshes the dashboard when an import ends. */
export function useStatus({ startsImporting }: { startsImporting?: boolean } = {}): Data<Status> {
  const status = useData(api(StatusService).getStatus, {}, { every: POLL_MS });
  const importing = status.value ? !!status.value.transcripts?.filesPending : startsImporting;
  const wasImporting = useRef(importing);
  useEffect(() => {
    if (wasImporting.current && !importing) refresh();
    wasImporting.current = importing;
  }, [importing]);
  return status;
}

export function ImportProgress({ bytesRead, bytesPending, filesPending }: TranscriptProgress): VNode {
  const all = bytesRead + bytesPending;
  return (
    <div class="row">
      <strong>{t.importing}</strong>
      <progress aria-label={t.importing} value={bytesRead} max={all || 1} />
      <span>{t.progress({ read: bytes(bytesRead), all: bytes(all), count: filesPending })}</span>
    </div>
  );
}

/** For a page whose figures an import is still adding to. */
export function ImportBanner(): VNode | null {
  const transcripts = useStatus({ startsImporting: true }).value?.transcripts;
  if (!transcripts?.filesPending) return null;
  return (
    <Notice tone="accent">
      <ImportProgress {...transcripts} />
      {t.mayGrow}
    </Notice>
  );
}
