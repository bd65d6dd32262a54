import type { VNode } from "preact";
import { TelemetryService, type TraceSummary } from "../../../proto/gen/tma1/v1/telemetry_pb.ts";
import { FilterSelect, SearchField, Tabs } from "../../kit/controls.tsx";
import { compact, cost, count, duration, UNKNOWN } from "../../kit/format.ts";
import { Badge, Meter, Time } from "../../kit/marks.tsx";
import { pageOffset, Pager } from "../../kit/pager.tsx";
import { DataPanel } from "../../kit/panel.tsx";
import { NothingMatches } from "../../kit/states.tsx";
import { type Column, Table } from "../../kit/table.tsx";
import { api } from "../../state/api.ts";
import { filter } from "../../state/filter.ts";
import { href, paramOf, route } from "../../state/route.ts";
import { useData } from "../../state/use_data.ts";
import { t } from "./strings.ts";

const PAGE_SIZE = 50;
const STATUSES = ["any", "failed"] as const;
const ORDERS = ["latest", "slowest"] as const;

export function TraceList(): VNode {
  const { service = "", name = "", q = "" } = route.value.params;
  const [status, order] = [paramOf("status", STATUSES), paramOf("order", ORDERS)];
  const data = useData(api(TelemetryService).listTraces, {
    filter: filter.value,
    service,
    spanName: name,
    text: q,
    failed: status === "failed",
    slowest: order === "slowest",
    offset: pageOffset(PAGE_SIZE),
    limit: PAGE_SIZE,
  });
  const { services = [], spanNames = [], total } = data.value ?? {};
  const empty = service || name || q || status !== "any" || pageOffset(PAGE_SIZE) > 0
    ? (
      <>
        <strong>{t.noMatches}</strong>
        <a class="button" href={href(["traces"])}>{t.clear}</a>
      </>
    )
    : (
      <>
        <NothingMatches />
        {t.whereFrom}
      </>
    );
  return (
    <>
      <div class="row">
        <SearchField label={t.search} param="q" />
        <FilterSelect param="service" label={t.service} all={t.allServices} names={services} />
        <FilterSelect param="name" label={t.spanName} all={t.allSpans} names={spanNames} />
        <Tabs small label={t.status} param="status" value={status} options={STATUSES.map((one) => [one, t[one]])} />
      </div>
      <DataPanel
        title={t.traces}
        note={!!total && count(total)}
        actions={
          <Tabs small label={t.order} param="order" value={order} options={ORDERS.map((one) => [one, t[one]])} />
        }
        data={data}
        height={400}
        isEmpty={({ traces }) => traces.length === 0}
        empty={empty}
      >
        {({ traces }) => (
          <Table
            label={t.traces}
            rows={traces}
            href={({ traceId }) => href(["traces", traceId])}
            columns={columns(traces)}
          />
        )}
      </DataPanel>
      {!!total && <Pager size={PAGE_SIZE} total={total} />}
    </>
  );
}

function columns(traces: TraceSummary[]): Column<TraceSummary>[] {
  const longest = Math.max(...traces.map(({ durationMs }) => durationMs));
  const figure = { numeric: true, minor: true };
  return [
    {
      label: t.trace,
      cell: ({ name, traceId, failedSpans }) => (
        <>
          {name || traceId} {failedSpans > 0 && <Badge tone="bad">{t.failedCount({ count: failedSpans })}</Badge>}
        </>
      ),
      grow: true,
    },
    { label: t.service, cell: ({ service }) => service || UNKNOWN, minor: true },
    { label: t.model, cell: ({ models }) => models.join(", ") || UNKNOWN, minor: true },
    { label: t.started, cell: ({ startedAt }) => <Time at={startedAt} /> },
    { label: t.spans, cell: ({ spans }) => count(spans), ...figure },
    { label: t.tokens, cell: ({ tokens }) => compact(tokens), ...figure },
    { label: t.cost, cell: ({ costUsd }) => cost(costUsd), ...figure },
    {
      label: t.duration,
      cell: ({ durationMs }) => (
        <span class="share trace-length">
          <Meter share={durationMs / longest} />
          {duration(durationMs)}
        </span>
      ),
      numeric: true,
    },
  ];
}
