import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Entry } from "../../../../proto/gen/tma1/v1/replay_pb.ts";
import { asText, fromJson } from "../../../kit/json.ts";
import { CodeBlock, Facts } from "../../../kit/marks.tsx";
import { t } from "../strings.ts";
import { type DiffLine, diffOf, isFields } from "./arguments.ts";

const SIGNS = { added: "+", removed: "−", same: "", heading: "" };
const FIRST_LINES = 24;

/** An edit as its diff, and any other call as its arguments and result. */
export function ToolBody({ entry: { content, result, tool } }: { entry: Entry }): VNode {
  const diff = useMemo(() => tool?.action === "edit" ? diffOf(content) : [], [content, tool?.action]);
  const goesWithoutSaying = diff.length > 0 && tool?.outcome === "ok";
  return (
    <>
      {diff.length > 0 ? <Diff lines={diff} /> : <Arguments content={content} />}
      {result
        ? !goesWithoutSaying && <CodeBlock text={result} />
        : diff.length === 0 && <p class="note">{t.noResult}</p>}
    </>
  );
}

function Arguments({ content }: { content: string }): VNode | null {
  const input = fromJson(content);
  if (!isFields(input)) return content ? <CodeBlock text={asText(input)} /> : null;
  return <Facts facts={Object.entries(input).map(([name, value]) => [name, <pre key={name}>{asText(value)}</pre>])} />;
}

function Diff({ lines }: { lines: DiffLine[] }): VNode {
  const [all, setAll] = useState(false);
  const shown = all || lines.length <= FIRST_LINES * 1.5 ? lines : lines.slice(0, FIRST_LINES);
  return (
    <div class="diff">
      {shown.map(({ kind, text }, at) => (
        <div key={at} class={`mono ${kind}`}>
          <span>{SIGNS[kind]}</span>
          {text}
        </div>
      ))}
      {shown.length < lines.length && (
        <button type="button" class="note" onClick={() => setAll(true)}>
          {t.moreLines({ count: lines.length - shown.length })}
        </button>
      )}
    </div>
  );
}
