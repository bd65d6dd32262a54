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
  /** True if it is not worth an interruption, and matters only should the turn end on it. */
  onlyAtStop?: boolean;
  /** Detections with one cause are told in one line, whatever their rules. It defaults to the subject. */
  cause?: string;
}

export interface Rule {
  kind: string;
  /** What stands now, whether or not it has been told. */
  detect(scene: Scene): Detection[];
}
