import type { VNode } from "preact";
import { OverviewService } from "../../../proto/gen/tma1/v1/overview_pb.ts";
import { type SessionInfo, SessionService } from "../../../proto/gen/tma1/v1/session_pb.ts";
import { Agent } from "../../kit/agent.tsx";
import { SearchField, Select } from "../../kit/controls.tsx";
import { cost, count, duration, UNKNOWN } from "../../kit/format.ts";
import { Badge, Time } from "../../kit/marks.tsx";
import { pageOffset, Pager } from "../../kit/pager.tsx";
import { DataPanel } from "../../kit/panel.tsx";
import { Loaded, NothingMatches } from "../../kit/states.tsx";
import { Stat, Stats } from "../../kit/stat.tsx";
import { type Column, Table } from "../../kit/table.tsx";
import { api } from "../../state/api.ts";
import { filter } from "../../state/filter.ts";
import { paramOf, route, sessionHref, setParams } from "../../state/route.ts";
import { useData } from "../../state/use_data.ts";
import { SearchResults } from "./search.tsx";
import { t } from "./strings.ts";
import { knownCost } from "./use_session.ts";

const ORDERS = ["recent", "started", "duration", "cost", "tool_calls"] as const;
const PAGE_SIZE = 50;

export function SessionList(): VNode {
  const query = route.value.params.q?.trim();
  return (
    <>
      <div class="row session-search">
        <SearchField label={t.searchAll} param="q" />
      </div>
      {query ? <SearchResults query={query} /> : <Listing />}
    </>
  );
}

function Listing(): VNode {
  const order = paramOf("order", ORDERS);
  const request = { filter: filter.value };
  const list = useData(api(SessionService).listSessions, {
    ...request,
    order,
    offset: pageOffset(PAGE_SIZE),
    limit: PAGE_SIZE,
  });
  const counts = useData(api(SessionService).countSessions, request);
  const live = useData(api(OverviewService).listLiveSessions, request).value?.sessions;
  const orders = (
    <Select
      label={t.order}
      value={order}
      options={ORDERS.map((one) => [one, t[`by_${one}`]])}
      onChange={(order) => setParams({ order })}
    />
  );
  return (
    <>
      <Loaded data={counts} height={78}>
        {({ sessions, toolCalls, subagents, medianDurationMs }) => (
          <Stats>
            <Stat label={t.sessions} value={sessions} format={count} />
            <Stat label={t.toolCalls} value={toolCalls} format={count} />
            <Stat label={t.subagents} value={subagents} format={count} />
            <Stat label={t.medianDuration} value={medianDurationMs} format={duration} />
          </Stats>
        )}
      </Loaded>
      <DataPanel
        title={t.sessions}
        actions={orders}
        data={list}
        height={400}
        isEmpty={({ total }) => total === 0}
        empty={<NothingMatches />}
      >
        {({ sessions }) => (
          <Table
            label={t.sessions}
            rows={sessions}
            href={({ head }) => sessionHref(head!.sessionId)}
            columns={columns(new Set(live?.map(({ sessionId }) => sessionId)))}
          />
        )}
      </DataPanel>
      {list.value && <Pager size={PAGE_SIZE} total={list.value.total} />}
    </>
  );
}

function columns(live: ReadonlySet<string>): Column<SessionInfo>[] {
  const figure = { numeric: true, minor: true };
  return [
    { label: t.session, cell: ({ head }) => head!.title ?? head!.sessionId, grow: true },
    { label: t.agent, cell: ({ head }) => <Agent source={head!.agentSource} />, minor: true },
    { label: t.project, cell: ({ head }) => <span title={head!.cwd}>{head!.project ?? UNKNOWN}</span>, minor: true },
    {
      label: t.lastActive,
      cell: ({ head }) =>
        live.has(head!.sessionId) ? <Badge tone="good">{t.live}</Badge> : <Time at={head!.lastActivityAt} />,
    },
    { label: t.duration, cell: ({ head }) => duration(head!.lastActivityAt - head!.startedAt), ...figure },
    { label: t.toolCalls, cell: ({ totals }) => count(totals!.toolCalls), ...figure },
    { label: t.subagents, cell: ({ totals }) => count(totals!.subagents), ...figure },
    {
      label: t.cost,
      cell: ({ totals }) => `${totals!.unpricedCalls && totals!.costUsd ? "≥ " : ""}${cost(knownCost(totals!))}`,
      numeric: true,
    },
  ];
}
