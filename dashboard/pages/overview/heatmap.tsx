import type { VNode } from "preact";
import { OverviewService } from "../../../proto/gen/tma1/v1/overview_pb.ts";
import { clock, weekday } from "../../kit/format.ts";
import { DataPanel } from "../../kit/panel.tsx";
import { api } from "../../state/api.ts";
import { filter } from "../../state/filter.ts";
import { DAY, timeZone } from "../../state/period.ts";
import { useData } from "../../state/use_data.ts";
import { t } from "./strings.ts";

const SHADES = 4;
const HOURS = Array.from({ length: 24 }, (_, hour) => hour);
const DAYS = HOURS.slice(0, 7);

export function Heatmap(): VNode {
  // Less than a week would leave most of the grid blank.
  const { since, until } = filter.value;
  const isShort = until - since < 6 * DAY;
  const data = useData(api(OverviewService).getWeekPattern, {
    filter: { ...filter.value, since: isShort ? until - 28 * DAY : since },
    timeZone: timeZone(),
  });
  return (
    <DataPanel
      title={t.activity}
      note={isShort ? t.byHourLately : t.byHour}
      span={8}
      data={data}
      height={190}
      isEmpty={({ calls }) => !calls.some(Boolean)}
    >
      {({ calls }) => <Cells calls={calls} />}
    </DataPanel>
  );
}

function Cells({ calls }: { calls: number[] }): VNode {
  const most = Math.max(...calls);
  const busiest = t.busiest({ when: nameOf(calls.indexOf(most)) });
  return (
    <>
      <div class="heatmap" role="img" aria-label={busiest}>
        {DAYS.map((day) => [
          <span key={day} class="note">{weekday(timeOf(day * 24))}</span>,
          HOURS.map((hour) => day * 24 + hour).map((at) => (
            <i
              key={at}
              data-shade={Math.ceil(calls[at]! / most * SHADES)}
              title={`${nameOf(at)} · ${t.requestCount({ count: calls[at]! })}`}
            />
          )),
        ])}
        <span />
        {HOURS.filter((hour) => hour % 6 === 0).map((hour) => (
          <span key={hour} class="note hour">{clock(timeOf(hour))}</span>
        ))}
      </div>
      <p class="heatmap-key note">
        <span>{busiest}</span>
        {t.fewer} {HOURS.slice(0, SHADES + 1).map((shade) => <i key={shade} data-shade={shade} />)} {t.more}
      </p>
    </>
  );
}

/** That hour of a week that began on a Monday and had no change of clocks. */
function timeOf(hourOfWeek: number): number {
  return new Date(2024, 0, 1, hourOfWeek).getTime();
}

function nameOf(hourOfWeek: number): string {
  return `${weekday(timeOf(hourOfWeek))} ${clock(timeOf(hourOfWeek))}`;
}
