import { join } from "node:path";
import { Perception } from "../../perception/mod.ts";
import { replay } from "../../perception/replay.ts";
import { loadSettings, type Settings } from "../../shared/settings.ts";
import { Store } from "../../store/store.ts";
import { prepareEvents } from "../prepare.ts";
import { batchOf } from "../read_export.ts";
import { demoMonth } from "./month.ts";

/** Not the real server's port, or the user's agents would report to the demo. */
const DEMO_PORT = "14319";
/** No other variable stays, so that none can lead to the user's own agents, store or keys. */
const KEPT = /^(PATH|SYSTEMROOT|TZ|LANG|NO_COLOR|DENO_.*|TMA1_(HOST|PORT|TOKEN|LOG_LEVEL))$/i;

/** Moves this process into the empty folder `home`, and fills a store there with a month of made-up activity. */
export async function prepareDemo(home: string): Promise<Settings> {
  for (const name of Object.keys(Deno.env.toObject())) {
    if (/^[^=]+$/.test(name) && !KEPT.test(name)) Deno.env.delete(name);
  }
  const port = Deno.env.get("TMA1_PORT") || DEMO_PORT;
  const variables = { HOME: home, USERPROFILE: home, TMA1_DATA_DIR: join(home, ".tma1"), TMA1_PORT: port };
  for (const [name, value] of Object.entries(variables)) Deno.env.set(name, value);

  const settings = loadSettings();
  const month = demoMonth(Date.now());
  const events = await prepareEvents(month.events);
  const hooked = events.filter((event) => !("agentSource" in event && event.agentSource === "openclaw"));
  const advice = replay(hooked, new Perception());
  const store = await Store.open(settings);
  try {
    await store.write({ events: [...events, ...advice] }, await batchOf(month.telemetry, store.host));
  } finally {
    await store.close();
  }
  return { ...settings, demo: true };
}
