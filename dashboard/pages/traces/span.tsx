import type { VNode } from "preact";
import {
  type SpanDetail,
  type SpanMessage,
  TelemetryService,
  type TraceSpan,
} from "../../../proto/gen/tma1/v1/telemetry_pb.ts";
import { Tabs } from "../../kit/controls.tsx";
import { duration, fullTime } from "../../kit/format.ts";
import { asText, fromJson } from "../../kit/json.ts";
import { Markdown } from "../../kit/markdown.tsx";
import { CodeBlock, Facts, Notice } from "../../kit/marks.tsx";
import { Panel } from "../../kit/panel.tsx";
import { Loaded } from "../../kit/states.tsx";
import { api } from "../../state/api.ts";
import { href, paramOf } from "../../state/route.ts";
import { useData } from "../../state/use_data.ts";
import { t } from "./strings.ts";

interface SpanProps {
  traceId: string;
  span: TraceSpan;
  startedAt: number;
}

/** A longer value gets a box of its own. */
const SHORT_CHARS = 120;

export function SpanPanel(props: SpanProps): VNode {
  const { traceId, span } = props;
  const data = useData(api(TelemetryService).getSpan, { traceId, spanId: span.spanId });
  return (
    <Panel title={span.name || t.span} note={duration(span.durationMs)} span={5}>
      <Loaded data={data} height={280}>{(detail) => <Parts {...props} detail={detail} />}</Loaded>
    </Panel>
  );
}

function Parts({ span, startedAt, detail }: SpanProps & { detail: SpanDetail }): VNode {
  const { conversation, events, statusMessage, linkedTraceIds } = detail;
  const parts = [
    ...conversation.length > 0 ? ["conversation", "attributes"] as const : ["attributes"] as const,
    ...events.length > 0 ? ["events"] as const : [],
    "resource",
  ] as const;
  const part = paramOf("part", parts);
  const links = linkedTraceIds.map((id) => <a key={id} class="link mono" href={href(["traces", id])}>{id}</a>);
  return (
    <div class="stack span-detail">
      {span.failed && <Notice tone="bad">{statusMessage || t.failed}</Notice>}
      <Tabs label={t.span} param="part" value={part} options={parts.map((one) => [one, t[one]])} />
      {part === "conversation" && conversation.map((message, at) => <Message key={at} message={message} />)}
      {part === "attributes" && (
        <>
          <Facts
            facts={[
              [t.span, <code key="id">{span.spanId}</code>],
              [t.started, fullTime(startedAt)],
              [t.service, span.service],
              [t.kind, detail.kind === "unspecified" ? undefined : detail.kind],
              [t.scope, detail.scope],
              [t.links, links.length > 0 ? <div key="links" class="row">{links}</div> : undefined],
            ]}
          />
          <Attributes json={detail.attributes} searchable />
        </>
      )}
      {part === "events" && events.map(({ ts, name, attributes, body }, at) => (
        <div key={at} class="stack">
          <p>
            <b>{name}</b> <span class="note">+{duration(Math.max(0, ts - startedAt))}</span>
          </p>
          {body && <CodeBlock text={asText(fromJson(body))} />}
          <Attributes json={attributes} />
        </div>
      ))}
      {part === "resource" &&
        (detail.resourceAttributes === "{}"
          ? <p class="note">{t.none}</p>
          : <Attributes json={detail.resourceAttributes} />)}
    </div>
  );
}

function Message({ message: { role, type, content, toolName } }: { message: SpanMessage }): VNode {
  const isTool = type === "tool_use" || type === "tool_result";
  return (
    <div class={role === "user" && !isTool ? "span-message asked" : "span-message"}>
      <p class="note">
        {isTool || type === "thinking" ? t[type] : role} {toolName && <code>{toolName}</code>}
      </p>
      {isTool ? <CodeBlock text={asText(fromJson(content))} /> : <Markdown text={content} />}
    </div>
  );
}

function Attributes({ json, searchable }: { json: string; searchable?: boolean }): VNode {
  const pairs = Object.entries<unknown>(JSON.parse(json)).sort(([a], [b]) => a.localeCompare(b));
  return (
    <dl class="attributes mono">
      {pairs.map(([key, value]) => {
        const text = typeof value === "string" ? value : JSON.stringify(value);
        const long = text.length > SHORT_CHARS;
        const link = searchable && typeof value !== "object" && text && href(["traces"], { q: `${key}=${text}` });
        return (
          <div key={key} class={long ? "long" : undefined}>
            <dt>{key}</dt>
            <dd>
              {long
                ? <CodeBlock text={asText(fromJson(text))} />
                : link
                ? <a href={link} title={t.findAlike}>{text}</a>
                : text}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
