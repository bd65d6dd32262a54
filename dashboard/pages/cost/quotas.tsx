import type { VNode } from "preact";
import type { Pace, Quota } from "../../../proto/gen/tma1/v1/usage_pb.ts";
import { Agent } from "../../kit/agent.tsx";
import { ago, duration, percent } from "../../kit/format.ts";
import { Meter } from "../../kit/marks.tsx";
import { DataPanel } from "../../kit/panel.tsx";
import { now } from "../../state/clock.ts";
import { MINUTE } from "../../state/period.ts";
import type { Data } from "../../state/use_data.ts";
import { t } from "./strings.ts";

export function Quotas({ pace }: { pace: Data<Pace> }): VNode {
  return (
    <DataPanel
      title={t.quotas}
      span={4}
      data={pace}
      height={228}
      isEmpty={({ quotas }) => quotas.length === 0}
      empty={t.noQuotas}
    >
      {({ quotas }) => <ul class="ranking">{quotas.map((quota, at) => <Reading key={at} {...quota} />)}</ul>}
    </DataPanel>
  );
}

function Reading({ agentSource, limitName, usedPercent, windowMinutes, readAt, resetsAt }: Quota): VNode {
  const isStale = resetsAt !== undefined && resetsAt < now.value;
  const share = isStale ? NaN : usedPercent / 100;
  const reset = isStale ? t.wasReset : resetsAt && t.resets({ when: ago(resetsAt) });
  return (
    <li>
      <span class="cut">
        <Agent source={agentSource} />{" "}
        <span class="note">{limitName}{windowMinutes ? ` · ${duration(windowMinutes * MINUTE)}` : ""}</span>
      </span>
      <data value={share}>{percent(share)}</data>
      <Meter share={share} tone={share >= 0.9 ? "bad" : share >= 0.75 ? "warn" : "accent"} />
      <span class="note">{[reset, t.read({ when: ago(readAt) })].filter(Boolean).join(" · ")}</span>
    </li>
  );
}
