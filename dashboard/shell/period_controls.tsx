import { Clock, RefreshCw } from "lucide-preact";
import type { VNode } from "preact";
import { IconButton, type Option, Select } from "../kit/controls.tsx";
import { duration } from "../kit/format.ts";
import { refresh } from "../state/clock.ts";
import { customPeriod, filter, range } from "../state/filter.ts";
import { isPeriod, MINUTE, type Period, type Range, RANGES } from "../state/period.ts";
import { REFRESH_INTERVALS, refreshInterval } from "../state/preferences.ts";
import { setParams } from "../state/route.ts";
import { t } from "./strings.ts";

export function PeriodControls(): VNode {
  const custom = customPeriod.value;
  const options = RANGES.map((one): Option<string> => [one, rangeLabel(one)]);
  const { since, until } = filter.value;
  return (
    <div class="period">
      <Select
        label={t.period}
        icon={<Clock aria-hidden />}
        value={custom ? "" : range.value}
        active={!!custom}
        options={[...options, ["", t.custom]]}
        onChange={(chosen) => setParams(chosen ? { range: chosen, from: "", to: "" } : { from: since, to: until })}
      />
      {custom && <EndField period={custom} end="since" />}
      {custom && <EndField period={custom} end="until" />}
      <span class="joined">
        <IconButton label={t.refresh} onClick={refresh}>
          <RefreshCw aria-hidden />
        </IconButton>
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

function EndField({ period, end }: { period: Period; end: keyof Period }): VNode {
  const time = period[end];
  const onTheClock = new Date(time - new Date(time).getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);
  function pick(text: string): void {
    const picked = { ...period, [end]: new Date(text).getTime() };
    // A date that is half typed makes no period yet.
    if (isPeriod(picked)) setParams({ from: picked.since, to: picked.until }, { replace: true });
  }
  return (
    <input
      class="field"
      type="datetime-local"
      aria-label={t[end]}
      value={onTheClock}
      onChange={({ currentTarget }) => pick(currentTarget.value)}
    />
  );
}
