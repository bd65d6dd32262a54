import "./anomalies.css";
import type { VNode } from "preact";
import { AnomalyService, type SentAnomaly } from "../../../proto/gen/tma1/v1/anomalies_pb.ts";
import { Agent } from "../../kit/agent.tsx";
import { Tabs } from "../../kit/controls.tsx";
import { Feed } from "../../kit/feed.tsx";
import { count } from "../../kit/format.ts";
import { labelOf } from "../../kit/label_of.ts";
import { Time } from "../../kit/marks.tsx";
import { DataPanel, Grid } from "../../kit/panel.tsx";
import { Severity } from "../../kit/severity.tsx";
import { severities } from "../../kit/severity_strings.ts";
import { Stat, Stats } from "../../kit/stat.tsx";
import { api } from "../../state/api.ts";
import { filter } from "../../state/filter.ts";
import { paramOf, sessionHref } from "../../state/route.ts";
import { useData } from "../../state/use_data.ts";
import { rules } from "./rule_strings.ts";
import { Rules } from "./rules.tsx";
import { channels, t } from "./strings.ts";
import { Surroundings } from "./surroundings.tsx";

const LISTED = 500;

export default function Anomalies(): VNode {
  const severity = paramOf("severity", ["", "high", "medium"]);
  const data = useData(api(AnomalyService).listAnomalies, { filter: filter.value, severity, limit: LISTED });
  const totals = data.value?.totals;
  const options = [["", t.all], ["high", severities.high], ["medium", severities.medium]] as const;
  return (
    <>
      <Stats>
        <Stat label={t.warnings} value={totals?.total} format={count} />
        <Stat label={t.high} value={totals?.high} format={count} />
        <Stat label={t.medium} value={totals?.medium} format={count} />
        <Stat label={t.sessions} value={totals?.sessions} format={count} />
      </Stats>
      <Grid>
        <DataPanel
          title={t.history}
          note={data.value?.anomalies.length === LISTED && t.latest({ count: LISTED })}
          actions={<Tabs small label={t.severity} param="severity" value={severity} options={options} />}
          span={8}
          data={data}
          height={420}
          isEmpty={({ anomalies }) => anomalies.length === 0}
          empty={t.noWarnings}
        >
          {({ anomalies }) => <Feed items={anomalies} limit={5}>{(sent) => <Warning sent={sent} />}</Feed>}
        </DataPanel>
        <Surroundings />
        <Rules />
      </Grid>
    </>
  );
}

function Warning({ sent }: { sent: SentAnomaly }): VNode {
  const { ts, sessionId, kind, severity, channel, evidence, suggestion, relatedFiles, agentSource } = sent;
  return (
    <>
      <a class="headline" href={sessionHref(sessionId, ts)}>
        <Severity level={severity} />
        <strong class="cut">{labelOf(rules, kind)}</strong>
        <span class="note">
          <Time at={ts} />
        </span>
      </a>
      <p>
        <WithCode text={evidence} />
      </p>
      <p class="neutral">
        <WithCode text={suggestion} />
      </p>
      <p class="byline">
        <Agent source={agentSource} />
        <span>{labelOf(channels, channel)}</span>
        {relatedFiles.slice(0, 3).map((path) => <span key={path} title={path}>{path.split("/").at(-1)}</span>)}
      </p>
    </>
  );
}

/** Rules put commands in backticks. The rest quotes build output, which is no Markdown. */
function WithCode({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((part, at) => at % 2 ? <code key={at} class="quoted">{part}</code> : part)}</>;
}
