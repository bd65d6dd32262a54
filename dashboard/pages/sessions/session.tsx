import { GitBranch } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { SessionState, Timeline } from "../../../proto/gen/tma1/v1/replay_pb.ts";
import { Agent } from "../../kit/agent.tsx";
import { CopyButton, Tabs } from "../../kit/controls.tsx";
import { compact, cost, count, dayAndClock, duration, percent } from "../../kit/format.ts";
import { Badge } from "../../kit/marks.tsx";
import { Failure, Loaded } from "../../kit/states.tsx";
import { Stat, Stats } from "../../kit/stat.tsx";
import { paramOf, sessionHref } from "../../state/route.ts";
import { useData } from "../../state/use_data.ts";
import { AdviceView } from "./advice.tsx";
import { AgentsView } from "./agents.tsx";
import { ContextView } from "./context.tsx";
import { Conversation } from "./conversation/mod.tsx";
import { FilesView } from "./files.tsx";
import { t } from "./strings.ts";
import { knownCost, LIVE_POLL_MS, replayApi, useSessionData } from "./use_session.ts";
import { WaterfallView } from "./waterfall.tsx";

export interface ViewProps {
  session: SessionState;
  timeline: Timeline;
}

const TABS = ["conversation", "context", "files", "waterfall", "agents", "advice"] as const;
const VIEWS = {
  context: ContextView,
  files: FilesView,
  waterfall: WaterfallView,
  agents: AgentsView,
  advice: AdviceView,
};
/** A session that has gone quiet may be resumed. */
const QUIET_POLL_MS = 10_000;

export function Session({ sessionId }: { sessionId: string }): VNode {
  const [last, setLast] = useState<SessionState>();
  const data = useData(async (request, options) => setLast(await replayApi.getSessionState(request, options)), {
    sessionId,
  }, { every: last && (last.live ? LIVE_POLL_MS : QUIET_POLL_MS) });
  const tab = paramOf("tab", TABS);
  if (!last) return <Loaded data={data} height={480}>{() => null}</Loaded>;
  return (
    <>
      {data.error !== undefined && <Failure error={data.error} retry={data.reload} />}
      <Heading session={last} />
      <Totals session={last} />
      <Tabs label={t.view} param="tab" value={tab} options={TABS.map((one) => [one, t[`${one}Tab`]])} />
      {tab === "conversation" ? <Conversation session={last} /> : <TimelineView session={last} tab={tab} />}
    </>
  );
}

function TimelineView({ session, tab }: { session: SessionState; tab: keyof typeof VIEWS }): VNode {
  const data = useSessionData(session, replayApi.getTimeline, {});
  const View = VIEWS[tab];
  return <Loaded data={data} height={360}>{(timeline) => <View session={session} timeline={timeline} />}</Loaded>;
}

function Heading({ session: { head, totals, live } }: { session: SessionState }): VNode {
  const { sessionId, title, agentSource, project, cwd, gitBranch, startedAt, forkedFrom } = head!;
  return (
    <div class="detail-heading">
      <h2>{title ?? sessionId}</h2>
      <div class="row note">
        {live && <Badge tone="good">{t.live}</Badge>}
        <Agent source={agentSource} />
        {(project ?? cwd) && <span title={cwd}>{project ?? cwd}</span>}
        {gitBranch && (
          <span class="with-icon">
            <GitBranch aria-hidden /> {gitBranch}
          </span>
        )}
        {totals!.models.length > 0 && <span>{totals!.models.join(", ")}</span>}
        <time>{dayAndClock(startedAt)}</time>
        {forkedFrom && <a class="link" href={sessionHref(forkedFrom)}>{t.forkedFrom}</a>}
        <span class="with-icon">
          <code>{sessionId}</code>
          <CopyButton text={sessionId} />
        </span>
      </div>
    </div>
  );
}

function Totals({ session: { head, totals } }: { session: SessionState }): VNode {
  const { calls, inputTokens, cacheReadTokens, cacheCreationTokens, outputTokens, costUsd, unpricedCalls } = totals!;
  const input = inputTokens + cacheReadTokens + cacheCreationTokens;
  return (
    <Stats>
      <Stat
        label={t.cost}
        value={knownCost(totals!)}
        format={cost}
        atLeast={costUsd > 0 && unpricedCalls > 0}
        note={unpricedCalls > 0 && t.unpriced({ count: unpricedCalls })}
      />
      <Stat
        label={t.tokens}
        value={input + outputTokens}
        format={compact}
        note={input > 0 && t.fromCache({ share: percent(cacheReadTokens / input) })}
      />
      <Stat
        label={t.requests}
        value={calls}
        format={count}
        note={totals!.subagents > 0 && t.withSubagents({ count: totals!.subagents })}
      />
      <Stat
        label={t.toolCalls}
        value={totals!.toolCalls}
        format={count}
        note={totals!.failedToolCalls > 0 && t.failedCount({ count: totals!.failedToolCalls })}
      />
      <Stat label={t.duration} value={head!.lastActivityAt - head!.startedAt} format={duration} />
    </Stats>
  );
}
