import "./sql.css";
import { Play } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Select } from "../../kit/controls.tsx";
import { labelOf } from "../../kit/label_of.ts";
import { Panel } from "../../kit/panel.tsx";
import { Empty } from "../../kit/states.tsx";
import { hrefWith, route, setParams } from "../../state/route.ts";
import { EXAMPLES } from "./examples.ts";
import { Result } from "./result.tsx";
import { Schema } from "./schema.tsx";
import { exampleNames, t } from "./strings.ts";

const RUN_KEYS = navigator.userAgent.includes("Mac") ? "⌘ ↵" : "Ctrl ↵";

/** The statement that was run is in the URL, so Back leads through earlier ones. */
export default function Sql(): VNode {
  const statement = route.value.params.q ?? "";
  const editor = useRef<HTMLTextAreaElement>(null);
  const [runs, setRuns] = useState(0);
  useLayoutEffect(() => void (editor.current!.value = statement), [statement]);

  function run(text = editor.current!.value): void {
    editor.current!.value = text;
    setParams({ q: text.trim() && text });
    setRuns(runs + 1);
  }

  function insert(text: string): void {
    const field = editor.current!;
    field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
    field.focus();
  }

  const examples = Object.entries(EXAMPLES).map(([name, text]) => [text, labelOf(exampleNames, name)] as const);
  return (
    <div class="sql-page">
      <div class="stack">
        <Panel
          title={t.query}
          note={t.readOnly}
          actions={
            <>
              <Select label={t.examples} value="" options={[["", t.examples], ...examples]} onChange={run} />
              <button
                type="button"
                class="button primary"
                aria-keyshortcuts="Control+Enter Meta+Enter"
                onClick={() => run()}
              >
                <Play aria-hidden /> {t.run} <small aria-hidden>{RUN_KEYS}</small>
              </button>
            </>
          }
        >
          <textarea
            ref={editor}
            class="field mono"
            aria-label={t.statement}
            placeholder="SELECT * FROM tma1_llm_calls ORDER BY ts DESC LIMIT 10"
            rows={6}
            spellcheck={false}
            autocapitalize="off"
            onKeyDown={(event) => {
              if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
              event.preventDefault();
              run();
            }}
          />
        </Panel>
        {statement ? <Result key={`${runs} ${statement}`} statement={statement} /> : (
          <Panel title={t.result}>
            <Empty>
              <span>{t.start}</span>
              <div class="row sql-examples">
                {examples.map(([q, name]) => <a key={name} class="button" href={hrefWith({ q })}>{name}</a>)}
              </div>
            </Empty>
          </Panel>
        )}
      </div>
      <Schema insert={insert} />
    </div>
  );
}
