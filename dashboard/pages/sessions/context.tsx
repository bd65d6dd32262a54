import type { VNode } from "preact";
import type { CallStep, Mark, SessionState, TextShare } from "../../../proto/gen/tma1/v1/replay_pb.ts";
import { Chart } from "../../kit/chart/chart.tsx";
import { seriesColor } from "../../kit/colors.ts";
import { compact, cost, count, duration, fullTime, percent, UNKNOWN } from "../../kit/format.ts";
import { Badge } from "../../kit/marks.tsx";
import { DataPanel, Grid, Panel } from "../../kit/panel.tsx";
import { Ranking } from "../../kit/ranking.tsx";
import { Empty } from "../../kit/states.tsx";
import { numberColumn, Table } from "../../kit/table.tsx";
import { sessionHref } from "../../state/route.ts";
import { chosenThread, ThreadSelect, triggerName } from "./marks.tsx";
import type { ViewProps } from "./session.tsx";
import { t } from "./strings.ts";
import { replayApi, threadName, useSessionData } from "./use_session.ts";

const SHARES_SHOWN = 7;

export function ContextView({ session, timeline }: ViewProps): VNode {
  const thread = chosenThread() ?? "";
  const inThread = ({ agentId = "" }: CallStep | Mark): boolean => agentId === thread;
  const calls = timeline.calls.filter((call) => inThread(call) && !call.purpose && !call.error && sizeOf(call));
  const compactions = timeline.compactions.filter(inThread).map((mark) => {
    const next = calls.findIndex(({ ts }) => ts > mark.ts);
    return { ...mark, before: calls[next < 0 ? calls.length - 1 : next - 1], after: calls[next] };
  });
  const peak = calls.reduce<CallStep | undefined>(
    (most, call) => sizeOf(most)! >= sizeOf(call)! ? most : call,
    undefined,
  );
  const note = peak &&
    (peak.contextWindow
      ? t.peakOf({ size: compact(sizeOf(peak)), share: percent(sizeOf(peak)! / peak.contextWindow) })
      : t.peak({ size: compact(sizeOf(peak)) }));
  const { sessionId } = session.head!;
  return (
    <Grid>
      <Panel title={t.contextSize} note={note} span={8} actions={<ThreadSelect session={session} />}>
        {peak
          ? <Growth calls={calls} restarts={new Set(compactions.map(({ after }) => after))} />
          : <Empty>{t.noRequests}</Empty>}
      </Panel>
      <Makeup session={session} />
      {compactions.length > 0 && (
        <Panel title={t.compactions}>
          <Table<(typeof compactions)[number]>
            label={t.compactions}
            rows={compactions}
            limit={8}
            href={({ ts, id }) => sessionHref(sessionId, ts, { messageId: id })}
            columns={[
              { label: t.when, cell: ({ ts }) => fullTime(ts) },
              { label: t.trigger, cell: ({ text }) => triggerName(text) ?? UNKNOWN, grow: true },
              numberColumn(t.tokensBefore, ({ before }) => sizeOf(before), count),
              numberColumn(t.tokensAfter, ({ after }) => sizeOf(after), count),
            ]}
          />
        </Panel>
      )}
      {timeline.calls.length > 0 && (
        <Panel title={t.requests}>
          <Table<CallStep>
            label={t.requests}
            rows={timeline.calls}
            limit={15}
            href={({ ts }) => sessionHref(sessionId, ts)}
            columns={[
              { label: t.when, cell: ({ ts }) => fullTime(ts), sortBy: ({ ts }) => ts },
              { label: t.model, cell: modelOf, grow: true },
              { label: t.thread, cell: ({ agentId }) => threadName(session.subagents, agentId), minor: true },
              numberColumn(t.contextTab, sizeOf, count),
              numberColumn(t.output, ({ outputTokens }) => outputTokens, count, { minor: true }),
              numberColumn(t.firstToken, ({ ttftMs }) => ttftMs, duration, { minor: true }),
              numberColumn(t.duration, ({ durationMs }) => durationMs, duration, { minor: true }),
              numberColumn(t.cost, ({ costUsd }) => costUsd, cost),
            ]}
          />
        </Panel>
      )}
    </Grid>
  );
}

/** All that a request sent. */
function sizeOf(call: CallStep | undefined): number | undefined {
  if (call?.inputTokens === undefined) return undefined;
  return call.inputTokens + (call.cacheReadTokens ?? 0) + (call.cacheCreationTokens ?? 0);
}

function modelOf({ model, purpose, error }: CallStep): VNode {
  return (
    <>
      {model} {purpose && <Badge>{purpose}</Badge>} {error && <Badge tone="bad">{error}</Badge>}
    </>
  );
}

function Growth({ calls, restarts }: { calls: CallStep[]; restarts: ReadonlySet<CallStep | undefined> }): VNode {
  const parts = [
    ["cacheRead", "cacheReadTokens", 0],
    ["cacheWrite", "cacheCreationTokens", 1],
    ["uncached", "inputTokens", 3],
  ] as const;
  const series = parts.map(([name, field, color]) => ({
    label: t[name],
    color: seriesColor(color),
    values: calls.map((call) => restarts.has(call) ? undefined : call[field]),
  }));
  const restarted = calls.map((call) => restarts.has(call) ? sizeOf(call) : undefined);
  return (
    <Chart
      kind="bars"
      label={t.contextSize}
      xs={calls.map((_, at) => at + 1)}
      series={[...series, { label: t.afterCompaction, color: seriesColor(2), values: restarted }]
        .filter(({ values }) => values.some(Boolean))}
      format={count}
      formatX={count}
      formatY={compact}
      titleOf={(at) => `${t.requestNumber({ number: at + 1 })} · ${fullTime(calls[at]?.ts)}`}
      height={230}
    />
  );
}

function Makeup({ session }: { session: SessionState }): VNode {
  const data = useSessionData(session, replayApi.getTextShares, {});
  const names: Record<string, string> = {
    prompt: t.prompts,
    answer: t.answers,
    thinking: t.thinking,
    tool: t.tool,
    advice: "tma1",
  };
  const nameOf = ({ kind, toolName }: TextShare): string => toolName ?? names[kind] ?? t.system;
  return (
    <DataPanel
      title={t.makeup}
      note={t.byCharacters}
      span={4}
      data={data}
      isEmpty={({ shares }) => shares.length === 0}
      empty={t.noConversation}
    >
      {({ shares }) => {
        const total = shares.reduce((sum, { characters }) => sum + characters, 0);
        const items = shares.map((share) => ({ label: nameOf(share), value: share.characters / total }));
        return <Ranking items={items.slice(0, SHARES_SHOWN)} format={percent} />;
      }}
    </DataPanel>
  );
}
