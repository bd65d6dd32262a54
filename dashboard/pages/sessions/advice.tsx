import type { VNode } from "preact";
import type { SessionState, Told, ToolStep } from "../../../proto/gen/tma1/v1/replay_pb.ts";
import { duration, fullTime } from "../../kit/format.ts";
import { Badge } from "../../kit/marks.tsx";
import { pageOffset, Pager } from "../../kit/pager.tsx";
import { SEVERITY_TONES } from "../../kit/severity.tsx";
import { Empty } from "../../kit/states.tsx";
import { sessionHref } from "../../state/route.ts";
import { adviceText, channelName, Outcome, ToolIcon } from "./marks.tsx";
import type { ViewProps } from "./session.tsx";
import { t } from "./strings.ts";
import { subjectOf, threadName } from "./use_session.ts";

const PAGE_SIZE = 20;
const NEXT_CALLS = 5;

export function AdviceView({ session, timeline }: ViewProps): VNode {
  const { advice } = timeline;
  if (advice.length === 0) return <Empty>{t.noAdvice}</Empty>;
  const offset = pageOffset(PAGE_SIZE);
  return (
    <>
      {advice.slice(offset, offset + PAGE_SIZE).map((told, at) => (
        <Advice key={offset + at} told={told} session={session} timeline={timeline} />
      ))}
      <Pager size={PAGE_SIZE} total={advice.length} />
    </>
  );
}

function Advice({ told, session, timeline }: ViewProps & { told: Told }): VNode {
  const { ts, agentId, channel, text, toolUseId, findings } = told;
  const cause = timeline.tools.find((tool) => tool.toolUseId === toolUseId);
  const later = timeline.tools.filter((tool) => tool.agentId === agentId && tool.ts >= ts && tool !== cause);
  const next = later.slice(0, NEXT_CALLS);
  return (
    <article class="panel told">
      <header>
        <h3>{channelName(channel)}</h3>
        {agentId && <span class="note">{threadName(session.subagents, agentId)}</span>}
        {findings.map(({ kind, severity }, at) => <Badge key={at} tone={SEVERITY_TONES[severity]}>{kind}</Badge>)}
        <div class="actions">
          <time class="note">{fullTime(ts)}</time>
          <a class="button" href={sessionHref(session.head!.sessionId, ts)}>{t.showInConversation}</a>
        </div>
      </header>
      <div class="told-columns">
        <div>
          {cause && <Call session={session} tool={cause} />}
          <pre>{adviceText(text)}</pre>
        </div>
        <div>
          <p class="note">{next.length > 0 ? t.didNext : t.didNothing}</p>
          {next.map((tool) => <Call key={tool.toolUseId} session={session} tool={tool} after={tool.ts - ts} />)}
        </div>
      </div>
    </article>
  );
}

function Call({ session, tool, after }: { session: SessionState; tool: ToolStep; after?: number }): VNode {
  return (
    <a class="told-call" href={sessionHref(session.head!.sessionId, tool.ts, tool)}>
      <ToolIcon action={tool.action} />
      <span>{tool.toolName ?? t.tool}</span>
      <code class="cut note">{subjectOf(session, tool)}</code>
      <Outcome tool={tool} />
      {after !== undefined && <span class="note">+{duration(after)}</span>}
    </a>
  );
}
