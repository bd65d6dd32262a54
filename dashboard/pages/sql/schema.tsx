import { ChevronRight } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { SqlService } from "../../../proto/gen/tma1/v1/sql_pb.ts";
import { SearchField } from "../../kit/controls.tsx";
import { Panel } from "../../kit/panel.tsx";
import { Loaded } from "../../kit/states.tsx";
import { api } from "../../state/api.ts";
import { hrefWith, route } from "../../state/route.ts";
import { useData } from "../../state/use_data.ts";
import { t } from "./strings.ts";

/** Of the words that SQL reserves, these are or may be the names of columns. */
const RESERVED = /^(?:action|position|text|version|timestamp|order|group|user|from|to|end|limit|table|default)$/;

interface Inserts {
  /** Puts a name where the editor's cursor is. */
  insert(text: string): void;
}

export function Schema({ insert }: Inserts): VNode {
  const data = useData(api(SqlService).listTables, {}, { refreshes: false });
  const wanted = route.value.params.table?.trim().toLowerCase() ?? "";
  const isOurs = (name: string): number => Number(name.startsWith("tma1_"));
  const tables = (data.value?.tables ?? []).filter((name) => name.toLowerCase().includes(wanted))
    .sort((a, b) => isOurs(b) - isOurs(a));
  return (
    <Panel title={t.tables}>
      <div class="row">
        <SearchField label={t.findTable} param="table" />
      </div>
      <Loaded data={data} height={320} isEmpty={() => tables.length === 0} empty={t.noTable}>
        {() => <div class="schema">{tables.map((table) => <Branch key={table} table={table} insert={insert} />)}</div>}
      </Loaded>
    </Panel>
  );
}

function Branch({ table, insert }: Inserts & { table: string }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary title={table}>
        <ChevronRight aria-hidden />
        <code class="cut">{table}</code>
      </summary>
      {open && <Columns table={table} insert={insert} />}
    </details>
  );
}

function Columns({ table, insert }: Inserts & { table: string }): VNode {
  const data = useData(api(SqlService).listColumns, { table }, { refreshes: false });
  return (
    <Loaded data={data} height={60}>
      {({ columns }) => (
        <>
          <a class="accent" href={hrefWith({ q: `SELECT * FROM ${quoted(table)} LIMIT 100`, view: undefined })}>
            {t.preview}
          </a>
          {columns.map(({ name, type }) => (
            <button
              key={name}
              type="button"
              title={`${t.insert}: ${name}`}
              onClick={() => insert(quoted(name))}
            >
              <code class="cut">{name}</code>
              <span class="note">{type.replace(/^Timestamp.*/, "Timestamp")}</span>
            </button>
          ))}
        </>
      )}
    </Loaded>
  );
}

function quoted(name: string): string {
  return /^[a-z_][a-z_\d]*$/.test(name) && !RESERVED.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
}
