import * as fc from "fast-check";
import assert from "node:assert/strict";
import type { CallEvent } from "../../perception/events.ts";
import { loadSettings } from "../../shared/settings.ts";
import { parseOverrides } from "../prices/overrides.ts";
import { PriceList } from "../prices/price_list.ts";
import { reprice } from "../prices/reprice.ts";
import { Store } from "../store.ts";
import { PERIODS } from "./periods.ts";
import { usage } from "./usage.ts";

async function storeWith(times: number[]) {
  const folder = await Deno.makeTempDir();
  const store = await Store.open(loadSettings({ TMA1_DATA_DIR: folder }));
  const call = { kind: "call", origin: "transcript", agentSource: "codex", sessionId: "s", model: "own" } as const;
  await store.write({ events: times.map((ts, id): CallEvent => ({ ...call, ts, callId: `${id}`, inputTokens: 1 })) });
  return Object.assign(store, {
    [Symbol.asyncDispose]: () => store.close().then(() => Deno.remove(folder, { recursive: true })),
  });
}

/** With half-hour and 45-minute offsets, a half-hour shift, a shift at midnight, and both ends of the date line. */
const ZONES = [
  "UTC",
  "America/Los_Angeles",
  "America/St_Johns",
  "Asia/Kolkata",
  "Asia/Kathmandu",
  "Australia/Lord_Howe",
  "America/Santiago",
  "America/Havana",
  "Pacific/Kiritimati",
  "Pacific/Pago_Pago",
];

Deno.test("periods agree with the calendar in every zone, also around changes of the clock", async () => {
  const local = (ts: number, zone: string) => Temporal.Instant.fromEpochMilliseconds(ts).toZonedDateTimeISO(zone);
  const changes = ZONES.flatMap((zone) =>
    [0, 6].flatMap((month) => local(Date.UTC(2025, month), zone).getTimeZoneTransition("next")?.epochMilliseconds ?? [])
  );
  const times = [
    ...changes.flatMap((ts) => [-3600_001, -1800_000, -1, 0, 1800_000, 3600_000].map((shift) => ts + shift)),
    ...await fc.sample(fc.integer({ min: Date.UTC(2024, 11), max: Date.UTC(2026, 1) }), { seed: 1, numRuns: 400 }),
  ];
  await using store = await storeWith(times);

  for (const timeZone of ZONES) {
    for (const period of PERIODS) {
      const expected = Map.groupBy(times.toSorted((a, b) => a - b), (ts) => {
        const at = local(ts, timeZone);
        const day = at.toPlainDate();
        if (period === "hour") return `${at.toString().slice(0, 13)}:00${at.offset}`;
        if (period === "month") return day.toPlainYearMonth().toString();
        return day.subtract({ days: period === "week" ? day.dayOfWeek - 1 : 0 }).toString();
      });
      const { rows } = await usage(store, {}, { groupBy: [period], timeZone });
      assert.deepEqual(
        rows.map((row) => [row.period, row.usage.calls]),
        [...expected].map(([name, { length }]) => [name, length]),
        `${period} in ${timeZone}`,
      );
      for (const row of rows) assert.ok(row.periodStart! <= expected.get(row.period!)![0]!);
    }
  }
});

Deno.test("reprice reaches every call of a long history once, and goes on after being cut short", async () => {
  await using store = await storeWith(Array.from({ length: 12_000 }, (_, index) => Math.floor(index / 7)));
  const prices = new PriceList(parseOverrides('{"own": {"input": 1000000, "output": 0}}', "prices.json"));
  await reprice(store.engine, store.host, prices, AbortSignal.abort());
  await reprice(store.engine, store.host, prices, new AbortController().signal);
  const { calls, costUsd, unpricedCalls } = (await usage(store, {})).totals;
  assert.deepEqual({ calls, costUsd, unpricedCalls }, { calls: 12_000, costUsd: 12_000, unpricedCalls: 0 });
});
