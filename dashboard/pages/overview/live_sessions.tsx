import type { VNode } from "preact";
import { type ActiveSession, OverviewService } from "../../../proto/gen/tma1/v1/overview_pb.ts";
import { Agent } from "../../kit/agent.tsx";
import { cost, duration } from "../../kit/format.ts";
import { Badge, Time } from "../../kit/marks.tsx";
import { DataPanel } from "../../kit/panel.tsx";
import { numberColumn, Table } from "../../kit/table.tsx";
import { api } from "../../state/api.ts";
import { filter } from "../../state/filter.ts";
import { sessionHref } from "../../state/route.ts";
import { useData } from "../../state/use_data.ts";
import { t } from "./strings.ts";

const POLL_MS = 5000;

export function LiveSessions(): VNode {
  const data = useData(api(OverviewService).listLiveSessions, { filter: filter.value }, { every: POLL_MS });
  const count = data.value?.sessions.length;
  return (
    <DataPanel
      title={t.live}
      note={!!count && <Badge tone="good">{count}</Badge>}
      span={8}
      data={data}
      isEmpty={() => !count}
      empty={t.noneLive}
    >
      {({ sessions }) => (
        <Table<ActiveSession>
          label={t.live}
          rows={sessions}
          limit={6}
          href={({ sessionId }) => sessionHref(sessionId)}
          columns={[
            { label: t.session, cell: ({ title, sessionId }) => title ?? sessionId, grow: true },
            { label: t.agent, cell: ({ agentSource }) => <Agent source={agentSource} /> },
            { label: t.project, cell: ({ project }) => project, minor: true },
            { label: t.lastActive, cell: ({ lastActivityAt }) => <Time at={lastActivityAt} />, minor: true },
            numberColumn(t.running, ({ startedAt, lastActivityAt }) => lastActivityAt - startedAt, duration, {
              minor: true,
            }),
            numberColumn(t.cost, ({ costUsd }) => costUsd, cost),
          ]}
        />
      )}
    </DataPanel>
  );
}
