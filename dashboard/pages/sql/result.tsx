import { ConnectError } from "@connectrpc/connect";
import { Download } from "lucide-preact";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { SqlService } from "../../../proto/gen/tma1/v1/sql_pb.ts";
import { cellText } from "../../../shared/cell_text.ts";
import { clipText } from "../../../shared/clip.ts";
import { toCsv } from "../../../shared/csv.ts";
import { Chart } from "../../kit/chart/chart.tsx";
import { Tabs } from "../../kit/controls.tsx";
import { compact, duration, type Format, UNKNOWN } from "../../kit/format.ts";
import { Notice } from "../../kit/marks.tsx";
import { Panel } from "../../kit/panel.tsx";
import { Ranking } from "../../kit/ranking.tsx";
import { Empty, Loaded } from "../../kit/states.tsx";
import { type Column, Table } from "../../kit/table.tsx";
import { api } from "../../state/api.ts";
import { MINUTE } from "../../state/period.ts";
import { paramOf } from "../../state/route.ts";
import { useAction } from "../../state/use_action.ts";
import { useData } from "../../state/use_data.ts";
import { chartOf, isNumeric, type Rows } from "./chart_of.ts";
import { t } from "./strings.ts";

const SHOWN_ROWS = 5000;
const CELL_CHARS = { shown: 80, hovered: 2000 };

type Answer = Rows & { truncated: boolean; executionMs: number };

async function runQuery(
  request: { sql: string; maxRows?: number },
  options?: { signal: AbortSignal },
): Promise<Answer> {
  const answer = await api(SqlService).runQuery(request, options);
  return { ...answer, rows: answer.rows.map((row) => JSON.parse(row)) };
}

export function Result({ statement: sql }: { statement: string }): VNode {
  const view = paramOf("view", ["table", "chart"]);
  const data = useData(runQuery, { sql, maxRows: SHOWN_ROWS }, { refreshes: false });
  const { value: answer, error } = data;
  const saved = useAction(async (shown: Answer) => saveCsv(shown.truncated ? await runQuery({ sql }) : shown));
  const actions = answer && (
    <>
      <Tabs small label={t.view} param="view" value={view} options={[["table", t.table], ["chart", t.chart]]} />
      <button type="button" class="button" disabled={saved.busy} onClick={() => saved.run(answer)}>
        <Download aria-hidden /> {t.export}
      </button>
    </>
  );
  const size = answer && (answer.truncated ? t.firstRows : t.rows)({ count: answer.rows.length });
  return (
    <Panel title={t.result} note={answer && `${size} · ${duration(answer.executionMs)}`} actions={actions}>
      {saved.error && <Notice tone="bad">{saved.error}</Notice>}
      {saved.value?.truncated && <Notice>{t.exportCut({ count: saved.value.rows.length })}</Notice>}
      {error !== undefined
        ? <pre class="notice bad sql-error" role="alert">{ConnectError.from(error).rawMessage}</pre>
        : (
          <Loaded data={data} height={240} isEmpty={({ rows }) => rows.length === 0} empty={t.noRows}>
            {(answer) => view === "table" ? <ResultTable {...answer} /> : <ResultChart {...answer} />}
          </Loaded>
        )}
    </Panel>
  );
}

function ResultTable({ columns, rows }: Rows): VNode {
  const shown = columns.map(({ name, type }, at): Column<unknown[]> => ({
    label: name,
    numeric: isNumeric(type),
    sortBy: (row) => row[at] === null ? undefined : isNumeric(type) ? Number(row[at]) : cellText(row[at]),
    cell(row): VNode {
      if (row[at] === null) return <span class="neutral">NULL</span>;
      const text = cellText(row[at]);
      const title = text.length > CELL_CHARS.shown ? clipText(text, CELL_CHARS.hovered) : undefined;
      return <span title={title}>{clipText(text, CELL_CHARS.shown)}</span>;
    },
  }));
  return <Table label={t.result} rows={rows} columns={shown} />;
}

function ResultChart(result: Rows): VNode {
  const chart = useMemo(() => chartOf(result), [result.rows]);
  if (!chart) return <Empty>{t.noChart}</Empty>;
  const format: Format = (value) => value === undefined ? UNKNOWN : String(+value.toPrecision(12));
  return (
    <div class="stack">
      {"bars" in chart
        ? (
          <>
            <h3 class="note numeric">{chart.figure}</h3>
            <Ranking items={chart.bars} format={format} />
          </>
        )
        : (
          <Chart
            kind="lines"
            label={t.chart}
            xs={chart.xs.map(readingAsUtc)}
            series={chart.series}
            format={format}
            formatY={compact}
            height={320}
          />
        )}
      {chart.cut && <p class="note">{t.chartCut}</p>}
    </div>
  );
}

/** A chart reads times on the local clock, which would put a day that the statement cut in UTC on the day before. */
function readingAsUtc(time: number): number {
  return time + new Date(time).getTimezoneOffset() * MINUTE;
}

function saveCsv(answer: Answer): Answer {
  // Without the byte order mark, Excel does not read the file as UTF-8.
  const parts = ["\ufeff", toCsv(answer.columns.map(({ name }) => name), answer.rows)];
  const href = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: "tma1-query.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return answer;
}
