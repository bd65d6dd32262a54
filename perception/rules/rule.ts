import type { Finding } from "../events.ts";
import type { Session } from "../session.ts";
import type { Thread } from "../thread.ts";

/** What a rule may look at. It changes none of it. */
export interface Scene {
  session: Session;
  thread: Thread;
  now: number;
  contextPressureThreshold?: number;
}

export interface Detection extends Omit<Finding, "kind"> {
  /** When this cause arose. One that arose after the finding was sent is news, and breaks the silence. */
  since: number;
  /** The time of the latest evidence. Without newer evidence, a finding is never repeated. */
  at: number;
  blocksStop?: boolean;
}

export interface Rule {
  kind: string;
  /** What stands now. Detections of different rules that share a subject are one cause, and are told as one. */
  detect(scene: Scene): Detection[];
}
