import type { VNode } from "preact";
import { agentColor, agentName } from "../../kit/agent.tsx";
import { count } from "../../kit/format.ts";
import { Grid, Panel } from "../../kit/panel.tsx";
import { Ranking } from "../../kit/ranking.tsx";
import { choices } from "../../state/filter.ts";

export default function Overview(): VNode {
  const items = choices.value!.agents.map(({ agentSource, sessions }) => ({
    label: agentName(agentSource),
    color: agentColor(agentSource),
    value: sessions,
  }));
  return (
    <Grid>
      <Panel title="Sessions" span={4}>
        <Ranking items={items} format={count} />
      </Panel>
    </Grid>
  );
}
