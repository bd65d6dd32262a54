import type { VNode } from "preact";
import { Tabs } from "../../kit/controls.tsx";
import { choices, filter } from "../../state/filter.ts";
import { paramOf } from "../../state/route.ts";
import { GatewayView } from "./gateway.tsx";
import { Models } from "./models.tsx";
import { t } from "./strings.ts";
import { Tools } from "./tools.tsx";

const VIEWS = { tools: Tools, models: Models, openclaw: GatewayView };

export default function Performance(): VNode {
  const hasGateway = choices.value!.agents.some(({ agentSource }) => agentSource === "openclaw") &&
    ["", "openclaw"].includes(filter.value.agentSource);
  const tabs = hasGateway ? ["tools", "models", "openclaw"] as const : ["tools", "models"] as const;
  const tab = paramOf<keyof typeof VIEWS>("tab", tabs);
  const View = VIEWS[tab];
  return (
    <>
      <Tabs
        label={t.views}
        param="tab"
        value={tab}
        options={tabs.map((one) => [one, one === "openclaw" ? "OpenClaw" : t[one]])}
      />
      <View />
    </>
  );
}
