import type { Settings } from "../shared/settings.ts";
import type { Live } from "./live.ts";
import type { RecorderLink } from "./recorder_link.ts";
import type { Sensors } from "./sensors/sensors.ts";

/** The parts of a running server, as the hooks' thread sees them. */
export interface Daemon {
  settings: Settings;
  live: Live;
  recorder: RecorderLink;
  sensors: Sensors;
  /** Aborted when the server begins to stop. */
  stopping: AbortSignal;
}
