import { Clock, RefreshCw, X } from "lucide-preact";
import type { VNode } from "preact";
import type { Choices } from "../../proto/gen/tma1/v1/choices_pb.ts";
import { agentName } from "../kit/agent.tsx";
import { type Option, Select } from "../kit/controls.tsx";
import { dayAndClock, duration } from "../kit/format.ts";
import type { FilterField } from "../pages/page.ts";
import { refresh } from "../state/clock.ts";
import { choices, customPeriod, range } from "../state/filter.ts";
import { type Range, RANGES } from "../state/period.ts";
import { REFRESH_INTERVALS, refreshInterval } from "../state/preferences.ts";
import { hrefWith, route, setParams } from "../state/route.ts";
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

function PeriodControls(): VNode {
  const custom = customPeriod.value;
  const options = RANGES.map((one): Option<string> => [one, rangeLabel(one)]);
  if (custom) options.unshift(["", `${dayAndClock(custom.since)} – ${dayAndClock(custom.until)}`]);
  return (
    <div class="period">
      <Select
        label={t.period}
        icon={<Clock aria-hidden />}
        value={custom ? "" : range.value}
        active={!!custom}
        options={options}
        onChange={(chosen) => setParams({ range: chosen, from: undefined, to: undefined })}
      />
      <span class="joined">
        <button type="button" class="button icon" title={t.refresh} aria-label={t.refresh} onClick={refresh}>
          <RefreshCw aria-hidden />
        </button>
        <Select
          label={t.autoRefresh}
          value={refreshInterval.value}
          options={REFRESH_INTERVALS.map((seconds) => [seconds, seconds ? duration(seconds * 1000) : t.off])}
          onChange={(seconds) => refreshInterval.value = seconds}
        />
      </span>
    </div>
  );
}

function rangeLabel(range: Range): string {
  if (range === "all") return t.allTime;
  return (range.endsWith("m") ? t.lastMinutes : range.endsWith("h") ? t.lastHours : t.lastDays)({
    count: parseInt(range),
  });
}
