import type { BuildEvent } from "../../perception/events.ts";

export type Stream = "stdout" | "stderr";

/** A build event, less what all the events of a run share and what its sender adds. */
export type Step = Omit<BuildEvent, "kind" | "project" | "runId" | "tag" | "command" | "ts" | "position">;
