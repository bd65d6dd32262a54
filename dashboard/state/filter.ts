import { computed, signal } from "@preact/signals";
import type { Choices } from "../../proto/gen/tma1/v1/choices_pb.ts";
import { now } from "./clock.ts";
import { isPeriod, type Period, periodBefore, periodOf, RANGES } from "./period.ts";
import { route } from "./route.ts";

export interface Filter extends Period {
  agentSource: string;
  project: string;
  model: string;
  host: string;
}

/** What the filter can be set to. It is loaded before any page is shown. */
export const choices = signal<Choices>();

/** The period that was picked by hand, if one was. */
export const customPeriod = computed((): Period | undefined => {
  const period = { since: Number(route.value.params.from), until: Number(route.value.params.to) };
  return isPeriod(period) ? period : undefined;
});

export const range = computed(() => RANGES.find((range) => range === route.value.params.range) ?? "24h");

/** What the filter bar is set to, as the API's `Filter`. */
export const filter = computed((): Filter => {
  const { agent = "", project = "", model = "", host = "" } = route.value.params;
  const period = customPeriod.value ?? periodOf(range.value, now.value, choices.value?.earliest);
  return { ...period, agentSource: agent, project, model, host };
});

/** The same filter over the previous period, to compare with. */
export const filterBefore = computed((): Filter => ({ ...filter.value, ...periodBefore(filter.value) }));
