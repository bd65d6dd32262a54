import type { ComponentChildren, VNode } from "preact";
import { type AgentWiring, WiringService } from "../../../proto/gen/tma1/v1/wiring_pb.ts";
import { Agent } from "../../kit/agent.tsx";
import { ago } from "../../kit/format.ts";
import { Badge, CodeBlock } from "../../kit/marks.tsx";
import { DataPanel } from "../../kit/panel.tsx";
import { api } from "../../state/api.ts";
import { choices } from "../../state/filter.ts";
import { useData } from "../../state/use_data.ts";
import { t } from "./strings.ts";

const FAULTS = ["inactive", "outdated", "blocked", "missing"] as const;
const POLL_MS = 5000;

export function Agents(): VNode {
  const data = useData(api(WiringService).getWiring, {}, { every: POLL_MS });
  return (
    <DataPanel title={t.agents} data={data} height={400}>
      {({ agents }) => (
        <>
          <p class="neutral">{t.whyWire}</p>
          {agents.map((agent) => <Wired key={agent.agentSource} {...agent} />)}
          <Entry source="openclaw">
            <p class="neutral">{t.openClaw}</p>
            <CodeBlock text={`${location.origin}/v1/otlp`} />
          </Entry>
          <Entry source="genai">
            <p class="neutral">{t.genAi}</p>
            <CodeBlock text={`OTEL_EXPORTER_OTLP_ENDPOINT=${location.origin}`} />
          </Entry>
        </>
      )}
    </DataPanel>
  );
}

function Wired({ agentSource: source, present, install, parts, error }: AgentWiring): VNode {
  const faulty = parts.filter(({ state }) => state !== "wired");
  if (error) {
    return (
      <Entry source={source} badge={<Badge tone="bad">{t.unreadable}</Badge>}>
        <p>{error}</p>
      </Entry>
    );
  }
  if (faulty.length === 0) return <Entry source={source} badge={<Badge tone="good">{t.connected}</Badge>} />;

  // Agents share the hook script, so that one being in place says nothing of this agent.
  const isStarted = parts.some(({ purpose, state }) => purpose === "hooks" && state !== "missing");
  if (!isStarted) {
    const badge = <Badge tone={present ? "warn" : "neutral"}>{present ? t.notConnected : t.notFound}</Badge>;
    return (
      <Entry source={source} badge={badge}>
        <CodeBlock text={install} />
      </Entry>
    );
  }
  return (
    <Entry source={source} badge={<Badge tone="warn">{t.partly}</Badge>}>
      {faulty.map(({ purpose, state, reason, fix }) => (
        <p key={purpose}>
          <strong>{purpose}</strong>: {t[FAULTS.find((fault) => fault === state) ?? "missing"]}
          {reason && ` (${reason})`}. {fix !== install && fix}
        </p>
      ))}
      {faulty.some(({ fix }) => fix === install) && <CodeBlock text={install} />}
    </Entry>
  );
}

function Entry({ source, badge, children }: { source: string; badge?: VNode; children?: ComponentChildren }): VNode {
  const seen = choices.value!.agents.find(({ agentSource }) => agentSource === source);
  return (
    <div class="entry stack">
      <div class="row">
        <h3>
          <Agent source={source} />
        </h3>
        {badge}
        {seen && <span class="note">{t.seen({ count: seen.sessions, when: ago(seen.lastSeen) })}</span>}
      </div>
      {children}
    </div>
  );
}
