import { X } from "lucide-preact";
import type { VNode } from "preact";
import type { Choices } from "../../proto/gen/tma1/v1/choices_pb.ts";
import { agentName } from "../kit/agent.tsx";
import { type Option, Select } from "../kit/controls.tsx";
import type { FilterField } from "../pages/page.ts";
import { choices } from "../state/filter.ts";
import { hrefWith, route, setParams } from "../state/route.ts";
import { PeriodControls } from "./period_controls.tsx";
import { t } from "./strings.ts";

type Dimension = Exclude<FilterField, "time">;

const OPTIONS: Record<Dimension, (choices: Choices) => Option<string>[]> = {
  agent: ({ agents }) => agents.map(({ agentSource }) => [agentSource, agentName(agentSource)]),
  project: ({ projects }) => {
    const byName = Map.groupBy(projects, ({ name }) => name);
    return projects.map(({ key, name }) => [key, byName.get(name)!.length > 1 ? `${name} (${key})` : name]);
  },
  model: ({ models }) => models.map((model) => [model, model]),
  host: ({ hosts }) => hosts.length > 1 ? hosts.map((host) => [host, host]) : [],
};

export function FilterBar({ fields }: { fields: readonly FilterField[] }): VNode {
  const dimensions = fields.filter((field) => field !== "time");
  const cleared = Object.fromEntries(dimensions.map((name) => [name, undefined]));
  return (
    <div class="filters">
      {dimensions.map((name) => <DimensionSelect key={name} name={name} />)}
      {dimensions.some((name) => route.value.params[name]) && (
        <a class="button quiet icon" href={hrefWith(cleared)} title={t.clear} aria-label={t.clear}>
          <X aria-hidden />
        </a>
      )}
      {fields.includes("time") && <PeriodControls />}
    </div>
  );
}

function DimensionSelect({ name }: { name: Dimension }): VNode | null {
  const value = route.value.params[name] ?? "";
  const options = choices.value ? OPTIONS[name](choices.value) : [];
  // A link may name something that is not recorded here, and the bar must still show what narrows the page.
  if (value && !options.some(([one]) => one === value)) options.push([value, value]);
  if (options.length === 0) return null;
  return (
    <Select
      label={t[name]}
      value={value}
      active={value !== ""}
      options={[["", t[`${name}All`]], ...options]}
      onChange={(chosen) => setParams({ [name]: chosen })}
    />
  );
}
