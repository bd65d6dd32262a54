import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { TelemetryService, type Trace, type TraceSpan } from "../../../proto/gen/tma1/v1/telemetry_pb.ts";
import { seriesColor } from "../../kit/colors.ts";
import { CopyButton } from "../../kit/controls.tsx";
import { compact, cost, count, duration, fullTime } from "../../kit/format.ts";
import { Grid, Panel } from "../../kit/panel.tsx";
import { Loaded } from "../../kit/states.tsx";
import { Stat, Stats } from "../../kit/stat.tsx";
import { Waterfall } from "../../kit/waterfall.tsx";
import type { Step } from "../../kit/waterfall_rows.ts";
import { api } from "../../state/api.ts";
import { route, sessionHref, setParams } from "../../state/route.ts";
import { useData } from "../../state/use_data.ts";
import { SpanPanel } from "./span.tsx";
import { t } from "./strings.ts";

export function TraceView({ traceId }: { traceId: string }): VNode {
  const data = useData(api(TelemetryService).getTrace, { traceId });
  return <Loaded data={data} height={480}>{(trace) => <Detail trace={trace} />}</Loaded>;
}

function Detail({ trace: { summary, spans, sessionId } }: { trace: Trace }): VNode {
  const { traceId, name, service, models, startedAt, durationMs, failedSpans, tokens, costUsd } = summary!;
  const steps = useMemo(() => spans.map(stepOf), [spans]);
  // The last request to a model holds the whole conversation.
  const span = spans.find(({ spanId }) => spanId === route.value.params.span) ??
    spans.findLast(({ failed }) => failed) ??
    spans.findLast(({ model }) => model) ?? spans[0]!;
  return (
    <>
      <div class="detail-heading">
        <h2>{name || traceId}</h2>
        <div class="row note">
          {service && <span>{service}</span>}
          {models.length > 0 && <span>{models.join(", ")}</span>}
          <time>{fullTime(startedAt)}</time>
          {sessionId && <a class="link" href={sessionHref(sessionId, Math.floor(startedAt))}>{t.openSession}</a>}
          <span class="with-icon">
            <code>{traceId}</code>
            <CopyButton text={traceId} />
          </span>
        </div>
      </div>
      <Stats>
        <Stat label={t.duration} value={durationMs} format={duration} />
        <Stat
          label={t.spans}
          value={summary!.spans}
          format={count}
          note={failedSpans > 0 && t.failedCount({ count: failedSpans })}
        />
        {tokens !== undefined && <Stat label={t.tokens} value={tokens} format={compact} />}
        {tokens !== undefined && <Stat label={t.cost} value={costUsd} format={cost} />}
      </Stats>
      <div class="trace">
        <Grid>
          <Panel
            title={t.waterfall}
            note={spans.length < summary!.spans && t.firstSpans({ count: spans.length })}
            span={7}
          >
            <Waterfall
              label={t.waterfall}
              steps={steps}
              selected={span.spanId}
              onSelect={(span) => setParams({ span }, { replace: true })}
            />
          </Panel>
          <SpanPanel traceId={traceId} span={span} startedAt={startedAt + span.offsetMs} />
        </Grid>
      </div>
    </>
  );
}

function stepOf({ spanId, parentSpanId, name, offsetMs, durationMs, failed, model }: TraceSpan): Step {
  return {
    id: spanId,
    parentId: parentSpanId,
    label: name,
    detail: model && !name.includes(model) ? model : undefined,
    start: offsetMs,
    end: offsetMs + durationMs,
    color: seriesColor(model ? 0 : 1),
    failed,
  };
}
