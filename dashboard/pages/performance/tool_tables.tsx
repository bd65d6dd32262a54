import type { VNode } from "preact";
import type { PermissionWait, ToolFigures, ToolRun } from "../../../proto/gen/tma1/v1/performance_pb.ts";
import { Agent } from "../../kit/agent.tsx";
import { count, duration, percent } from "../../kit/format.ts";
import { Share, Time } from "../../kit/marks.tsx";
import { Empty } from "../../kit/states.tsx";
import { type Column, numberColumn, Table } from "../../kit/table.tsx";
import { sessionHref } from "../../state/route.ts";
import { t } from "./strings.ts";

export function ToolTable({ tools }: { tools: ToolFigures[] }): VNode {
  const rate = ({ failed, calls }: ToolFigures): number => failed / calls;
  const columns: Column<ToolFigures>[] = [
    ...nameColumns(),
    numberColumn(t.calls, ({ calls }) => calls, count),
    numberColumn(t.failed, ({ failed }) => failed, count),
    numberColumn(t.failureRate, rate, percent, {
      minor: true,
      cell: (tool) => <Share share={rate(tool)} tone="bad" />,
    }),
    ...timeColumns(),
  ];
  return <Table label={t.byTool} rows={tools} columns={columns} limit={10} />;
}

export function PermissionTable({ waits }: { waits: PermissionWait[] }): VNode {
  const columns: Column<PermissionWait>[] = [
    ...nameColumns(),
    numberColumn(t.asked, ({ requests }) => requests, count),
    ...timeColumns(),
  ];
  return <Table label={t.permissions} rows={waits} columns={columns} limit={6} />;
}

export function Failures({ runs }: { runs: ToolRun[] }): VNode {
  if (runs.length === 0) return <Empty>{t.noFailures}</Empty>;
  return <Runs label={t.failures} runs={runs} last={{ label: t.error, cell: ({ error }) => error, grow: true }} />;
}

export function Slowest({ runs }: { runs: ToolRun[] }): VNode {
  return (
    <Runs
      label={t.slowest}
      runs={runs}
      last={numberColumn(t.duration, ({ durationMs }) => durationMs, duration)}
    />
  );
}

function Runs({ label, runs, last }: { label: string; runs: ToolRun[]; last: Column<ToolRun> }): VNode {
  const columns: Column<ToolRun>[] = [
    { label: t.when, cell: ({ ts }) => <Time at={ts} /> },
    { label: t.tool, cell: ({ toolName = t.unknown }) => toolName, minor: true },
    { label: t.subject, cell: ({ subject }) => <code title={subject}>{subject}</code>, grow: true, minor: last.grow },
    last,
  ];
  return (
    <Table
      label={label}
      rows={runs}
      columns={columns}
      limit={6}
      href={({ sessionId, ts }) => sessionHref(sessionId, ts)}
    />
  );
}

function nameColumns(): Column<ToolFigures | PermissionWait>[] {
  return [
    { label: t.tool, cell: ({ toolName = t.unknown }) => toolName, sortBy: ({ toolName }) => toolName, grow: true },
    {
      label: t.agent,
      cell: ({ agentSource = "" }) => <Agent source={agentSource} />,
      sortBy: ({ agentSource }) => agentSource,
      minor: true,
    },
  ];
}

function timeColumns(): Column<ToolFigures | PermissionWait>[] {
  return [
    numberColumn(t.median, ({ p50Ms }) => p50Ms, duration),
    numberColumn("p95", ({ p95Ms }) => p95Ms, duration, { minor: true }),
    numberColumn(t.totalTime, ({ totalMs }) => totalMs, duration, { minor: true }),
  ];
}
