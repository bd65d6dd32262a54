import { Bot, Brain, ChevronRight, FoldVertical, Info, Lightbulb, Sparkles, TriangleAlert, User } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Entry, SessionState } from "../../../../proto/gen/tma1/v1/replay_pb.ts";
import { agentName } from "../../../kit/agent.tsx";
import { duration, fullTime } from "../../../kit/format.ts";
import { Markdown } from "../../../kit/markdown.tsx";
import { Badge, CodeBlock } from "../../../kit/marks.tsx";
import { Loaded } from "../../../kit/states.tsx";
import { sessionHref } from "../../../state/route.ts";
import { useData } from "../../../state/use_data.ts";
import { gistOf } from "../gist.ts";
import { adviceText, channelName, Outcome, ToolIcon, triggerName } from "../marks.tsx";
import { t } from "../strings.ts";
import { subjectOf, threadName, timeIn } from "../use_session.ts";
import { ToolBody } from "./tool_body.tsx";

interface EntryProps {
  session: SessionState;
  entry: Entry;
  before?: Entry;
  /** True for the moment that the URL names. */
  current: boolean;
  loadWhole(signal: AbortSignal): Promise<Entry | undefined>;
}

/** How one kind of entry looks. With a `gist` it is one line until it is opened. */
interface Look {
  icon: VNode;
  name: string;
  note?: ComponentChildren;
  gist?: string;
  body?(entry: Entry): ComponentChildren;
}

export function EntryView({ session, entry, before, current, loadWhole }: EntryProps): VNode {
  const { id, ts, kind, agentId, tool, truncated, inherited } = entry;
  const { icon, name, note, gist, body } = lookOf(session, entry);
  const [toggled, setToggled] = useState<boolean>();
  const [wantsAll, setWantsAll] = useState(false);
  const open = gist === undefined || (toggled ?? (current || tool?.action === "edit" && !truncated));
  const heading = (
    <>
      <b>{name}</b>
      {gist !== undefined && <span class="cut gist">{kind === "tool" || !open ? gist.slice(0, 300) : ""}</span>}
      {note}
    </>
  );
  return (
    <article class={`turn ${kind}${agentId ? " delegated" : ""}`} aria-current={current} data-ts={ts}>
      {agentId && agentId !== before?.agentId && (
        <p class="note with-icon turn-thread">
          <Bot aria-hidden /> {threadName(session.subagents, agentId)}
        </p>
      )}
      <header>
        {icon}
        {gist === undefined
          ? <div>{heading}</div>
          : (
            <button type="button" aria-expanded={open} onClick={() => setToggled(!open)}>
              {heading}
              <ChevronRight aria-hidden />
            </button>
          )}
        {inherited && <Badge>{t.inherited}</Badge>}
        <a class="note" href={sessionHref(session.head!.sessionId, ts, { messageId: id })} title={fullTime(ts)}>
          {timeIn(session, ts)}
        </a>
      </header>
      {open && body && (
        <div class="turn-body">
          {truncated && (wantsAll || kind === "tool") ? <Whole entry={entry} load={loadWhole} body={body} /> : (
            <>
              {body(entry)}
              {truncated && <button type="button" class="button" onClick={() => setWantsAll(true)}>{t.showAll}</button>}
            </>
          )}
        </div>
      )}
    </article>
  );
}

function Whole(
  { entry, load, body }: { entry: Entry; load: EntryProps["loadWhole"]; body: NonNullable<Look["body"]> },
): VNode {
  const data = useData(async (_, { signal }) => await load(signal) ?? entry, entry.result?.length, {
    refreshes: false,
  });
  return <Loaded data={data}>{body}</Loaded>;
}

function lookOf(session: SessionState, { kind, label, content, tool, agentId }: Entry): Look {
  const quiet = (text?: string): VNode => <span class="note cut">{text}</span>;
  const markdown = ({ content }: Entry): VNode => <Markdown text={content} />;
  switch (kind) {
    case "prompt":
      return { icon: <User aria-hidden />, name: t.you, body: markdown };
    case "answer":
      return {
        icon: <Sparkles aria-hidden />,
        name: agentName(session.head!.agentSource),
        note: quiet(label),
        body: markdown,
      };
    case "thinking":
      return { icon: <Brain aria-hidden />, name: t.thinking, gist: content, body: markdown };
    case "advice":
      return {
        icon: <Lightbulb aria-hidden />,
        name: t.tma1Said,
        note: quiet(channelName(label)),
        body: ({ content }) => <pre>{adviceText(content)}</pre>,
      };
    case "compaction":
      return { icon: <FoldVertical aria-hidden />, name: t.compacted, note: quiet(triggerName(label)) };
    case "error":
      return { icon: <TriangleAlert aria-hidden />, name: t.requestFailed, gist: content, body: verbatim };
    case "tool":
      return {
        icon: <ToolIcon action={tool?.action} />,
        name: label ?? tool?.toolName ?? t.tool,
        gist: tool && subjectOf(session, tool) || gistOf(content),
        note: tool && (
          <>
            <Outcome tool={tool} />
            {tool.endedAt !== undefined && <span class="note">{duration(Math.max(0, tool.endedAt - tool.ts))}</span>}
            {!tool.outcome && session.live && <Badge tone="accent">{t.running}</Badge>}
          </>
        ),
        body: (entry) => <ToolBody entry={entry} />,
      };
    default:
      return {
        icon: <Info aria-hidden />,
        name: agentId && !content.startsWith("<") ? t.task : t.system,
        gist: content,
        body: verbatim,
      };
  }
}

function verbatim({ content }: Entry): VNode {
  return <CodeBlock text={content} />;
}
