import "./setup.css";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Status } from "../../../proto/gen/tma1/v1/status_pb.ts";
import { CodeBlock, Notice } from "../../kit/marks.tsx";
import { DataPanel } from "../../kit/panel.tsx";
import { refresh } from "../../state/clock.ts";
import { choices } from "../../state/filter.ts";
import { Agents } from "./agents.tsx";
import { ImportProgress, useStatus } from "./import_progress.tsx";
import { t } from "./strings.ts";

const WAITING_POLL_MS = 2000;

export default function Setup(): VNode {
  if (!choices.value!.demo) return <OwnSetup />;
  return (
    <div class="setup welcome stack">
      <p>{t.isDemo}</p>
      <CodeBlock text="tma1 serve" />
    </div>
  );
}

function OwnSetup(): VNode {
  const status = useStatus();
  return (
    <div class="setup stack">
      {choices.value!.earliest === undefined && <Welcome />}
      <DataPanel title={t.history} data={status} height={20}>{(status) => <History {...status} />}</DataPanel>
      <Agents />
    </div>
  );
}

function Welcome(): VNode {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || refresh(), WAITING_POLL_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <div class="welcome stack">
      <h2>{t.welcome}</h2>
      <p>{t.nothingYet}</p>
      <div class="row">
        {t.tryDemo} <CodeBlock text="tma1 serve --demo" />
      </div>
    </div>
  );
}

function History({ error, transcripts }: Status): VNode {
  const { files = 0, brokenLines: broken = 0, unknownLines: unknown = 0, unreadable = [] } = transcripts ?? {};
  return (
    <div class="stack">
      {error && <Notice tone="bad">{error}</Notice>}
      {transcripts?.filesPending
        ? <ImportProgress {...transcripts} />
        : <p>{files > 0 ? t.imported({ count: files }) : t.noHistory}</p>}
      {broken + unknown > 0 && <p class="note">{t.skipped({ broken, unknown })}</p>}
      {unreadable.map(({ path, error }) => (
        <Notice key={path}>
          <code>{path}</code>: {error}
        </Notice>
      ))}
    </div>
  );
}
