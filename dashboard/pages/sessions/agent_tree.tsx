import { Bot, Sparkles } from "lucide-preact";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { CallStep, Subagent, ToolStep } from "../../../proto/gen/tma1/v1/replay_pb.ts";
import { cost } from "../../kit/format.ts";
import { Badge } from "../../kit/marks.tsx";
import { href, sessionHref } from "../../state/route.ts";
import { sumOf } from "../../state/use_bucketed.ts";
import { ToolIcon } from "./marks.tsx";
import type { ViewProps } from "./session.tsx";
import { t } from "./strings.ts";
import { startOf } from "./turns.ts";
import { subjectOf, threadName, wentWrong } from "./use_session.ts";

interface TreeProps extends ViewProps {
  at: number;
  /** True once the session has ended, when nothing can still be running. */
  over: boolean;
}

interface NodeProps extends TreeProps {
  subagent?: Subagent;
  /** Each by the thread that it belongs to. */
  calls: Map<string | undefined, CallStep[]>;
  tools: Map<string | undefined, ToolStep[]>;
  below: Map<string | undefined, Subagent[]>;
}

const LATEST_TOOLS = 10;

export function AgentTree(props: TreeProps): VNode {
  const { session, timeline } = props;
  const threads = useMemo(() => ({
    calls: Map.groupBy(timeline.calls, ({ agentId }) => agentId),
    tools: Map.groupBy(timeline.tools, ({ agentId }) => agentId),
    below: Map.groupBy(session.subagents, ({ parentId }) => parentId),
  }), [timeline, session.subagents]);
  return (
    <ul class="agent-tree">
      <Node {...props} {...threads} />
    </ul>
  );
}

function Node(props: NodeProps): VNode {
  const { session, timeline, at, over, subagent } = props;
  const { sessionId } = session.head!;
  const agentId = subagent?.agentId;
  const begun = (props.calls.get(agentId) ?? []).filter((call) => startOf(call) <= at);
  const calls = begun.filter(({ ts, error }) => ts <= at && !error);
  const tools = (props.tools.get(agentId) ?? []).filter(({ ts }) => ts <= at);
  const children = (props.below.get(agentId) ?? []).filter(({ startedAt }) => startedAt <= at);

  const done = over || !!subagent && at >= subagent.lastActivityAt && (subagent.stopped || !session.live);
  // A call whose end was never recorded has ended once its thread has moved on.
  const movedOnAt = calls.at(-1)?.ts ?? 0;
  const isRunning = ({ ts, endedAt }: ToolStep): boolean => !done && (endedAt ? endedAt > at : ts >= movedOnAt);
  const running = tools.findLast(isRunning);
  const busy = !done && (!!subagent || !!running || begun.some(({ ts }) => ts > at));
  const latest = running ?? tools.at(-1);
  return (
    <li class={busy ? "busy" : undefined}>
      <div class="agent-card">
        <header>
          {subagent ? <Bot aria-hidden /> : <Sparkles aria-hidden />}
          <a class="cut" href={href(["sessions", sessionId], { thread: agentId ?? "main" })}>
            <b>{threadName(session.subagents, agentId)}</b>
          </a>
          <span class="note cut">{begun.at(-1)?.model}</span>
          {done ? <Badge>{t.done}</Badge> : busy && <Badge tone="accent">{running ? t.running : t.thinking}</Badge>}
        </header>
        <p class="cut">{subagent ? subagent.task : timeline.prompts.findLast(({ ts }) => ts <= at)?.text}</p>
        <div class="agent-tools">
          {tools.slice(-LATEST_TOOLS).map((tool) => (
            <a
              key={tool.toolUseId}
              class={isRunning(tool) ? "running" : wentWrong(tool) ? "bad" : undefined}
              href={sessionHref(sessionId, tool.ts, tool)}
              title={`${tool.toolName ?? t.tool} ${subjectOf(session, tool)}`}
            >
              <ToolIcon action={tool.action} />
            </a>
          ))}
        </div>
        <p class="cut note mono">{latest && `${latest.toolName ?? t.tool} ${subjectOf(session, latest)}`}</p>
        <footer class="note">
          <span>{t.requestCount({ count: calls.length })} · {t.toolCount({ count: tools.length })}</span>
          <span>{cost(sumOf(calls, ({ costUsd }) => costUsd))}</span>
        </footer>
      </div>
      {children.length > 0 && (
        <ul>{children.map((child) => <Node key={child.agentId} {...props} subagent={child} />)}</ul>
      )}
    </li>
  );
}
