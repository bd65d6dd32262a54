import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-preact";
import type { VNode } from "preact";
import type { Latency } from "../../../proto/gen/tma1/v1/performance_pb.ts";
import { type Status, StatusService } from "../../../proto/gen/tma1/v1/status_pb.ts";
import type { Usage } from "../../../proto/gen/tma1/v1/usage_pb.ts";
import { type AgentWiring, WiringService } from "../../../proto/gen/tma1/v1/wiring_pb.ts";
import { agentName } from "../../kit/agent.tsx";
import { duration } from "../../kit/format.ts";
import { Badge } from "../../kit/marks.tsx";
import { DataPanel } from "../../kit/panel.tsx";
import { api } from "../../state/api.ts";
import { choices } from "../../state/filter.ts";
import { href } from "../../state/route.ts";
import { useData } from "../../state/use_data.ts";
import { errorRate } from "../performance/rates.ts";
import { t } from "./strings.ts";

const ICONS = { bad: CircleAlert, warn: TriangleAlert, good: CircleCheck };
type Grade = keyof typeof ICONS;

interface Check {
  name: string;
  grade: Grade;
  finding: string;
  link: string;
}

export function Health({ usage, latency }: { usage?: Usage; latency?: Latency }): VNode {
  const status = useData(api(StatusService).getStatus, {});
  const wiring = useData(api(WiringService).getWiring, {}, { refreshes: false });
  const agents = choices.value!.demo ? [] : wiring.value?.agents ?? [];
  const checks = status.value
    ? [...usage ? usageChecks(usage, latency) : [], recordingCheck(status.value), ...wiringChecks(agents)]
    : [];
  const worst = (["bad", "warn", "good"] as const).find((grade) => checks.some((check) => check.grade === grade));
  return (
    <DataPanel
      title={t.health}
      span={4}
      actions={worst && <Badge tone={worst}>{t[worst]}</Badge>}
      data={status}
      height={228}
    >
      {() => (
        <div class="checks">
          {checks.map(({ name, grade, finding, link }) => {
            const Icon = ICONS[grade];
            return (
              <a key={name} href={link}>
                <Icon class={grade} role="img" aria-label={t[grade]} />
                <span>{name}</span>
                <span class="note">{finding}</span>
              </a>
            );
          })}
        </div>
      )}
    </DataPanel>
  );
}

function gradeOf(value: number, warnAbove: number, badAbove = Infinity): Grade {
  return value > badAbove ? "bad" : value > warnAbove ? "warn" : "good";
}

/** A whole answer takes as long as it is, so speed is judged by the first token. */
function usageChecks(usage: Usage, latency?: Latency): Check[] {
  const { calls, failedCalls: failed, unpricedCalls } = usage;
  if (calls + failed === 0) return [];
  const link = href(["performance"], { tab: "models" });
  const wait = latency?.ttftP95Ms;
  return [
    {
      name: t.modelApis,
      grade: gradeOf(errorRate(usage)!, 0.01, 0.05),
      finding: t.failedOf({ failed, all: calls + failed }),
      link,
    },
    ...wait === undefined ? [] : [{
      name: t.firstToken,
      grade: gradeOf(wait, 10_000, 30_000),
      finding: t.within({ time: duration(wait) }),
      link,
    }],
    {
      name: t.pricing,
      grade: gradeOf(unpricedCalls, 0),
      finding: unpricedCalls ? t.unpriced({ count: unpricedCalls }) : t.allPriced,
      link: href(["cost"]),
    },
  ];
}

function recordingCheck({ error, transcripts }: Status): Check {
  const count = transcripts?.unreadable.length ?? 0;
  const finding = error ?? (count > 0 ? t.unreadable({ count }) : t.stored);
  return { name: t.recording, grade: error ? "bad" : gradeOf(count, 0), finding, link: href(["setup"]) };
}

/** Whoever has history never sees the first-run page, and would not learn that there is more to be had. */
function wiringChecks(agents: AgentWiring[]): Check[] {
  const isWired = ({ parts }: AgentWiring): boolean =>
    parts.some(({ purpose, state }) => purpose === "hooks" && state === "wired");
  const names = agents.filter((agent) => agent.present && !isWired(agent)).map(({ agentSource }) =>
    agentName(agentSource)
  ).join(", ");
  return names ? [{ name: t.agents, grade: "warn", finding: t.notConnected({ names }), link: href(["setup"]) }] : [];
}
