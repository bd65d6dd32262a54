import type { ServiceImpl } from "@connectrpc/connect";
import * as v from "valibot";
import type { BuildEvent } from "../../perception/events.ts";
import { RecentMap } from "../../shared/recent_map.ts";
import type { BuildService } from "../../proto/gen/tma1/v1/build_pb.ts";
import { UserError } from "../../shared/errors.ts";
import type { Live } from "../live.ts";

const Name = v.pipe(v.string(), v.nonEmpty(), v.maxLength(4_096));
const Millis = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(Date.UTC(2200, 0)));
const Request = v.object({
  projectKey: Name,
  projectName: Name,
  projectRoot: Name,
  runId: Name,
  tag: Name,
  command: v.pipe(v.string(), v.transform((command) => command.slice(0, 4_096))),
  steps: v.pipe(
    v.array(v.object({
      ts: Millis,
      position: v.pipe(v.number(), v.maxValue(2 ** 31 - 1)),
      eventType: v.picklist(["started", "output", "completed"]),
      severity: v.picklist(["info", "warning", "error"]),
      watching: v.optional(v.boolean()),
      stream: v.optional(v.picklist(["stdout", "stderr", "exit"])),
      message: v.optional(v.string()),
      filePath: v.optional(Name),
      lineNo: v.optional(v.number()),
      exitCode: v.optional(v.number()),
      durationMs: v.optional(Millis),
    })),
    v.maxLength(2_000),
  ),
});

/** Records what `tma1 build` sends. */
export function buildService(live: Live): ServiceImpl<typeof BuildService> {
  const runs = new RecentMap<string, { next: number }>(1_000);
  return {
    async recordBuild(request): Promise<Record<string, never>> {
      const parsed = v.safeParse(Request, request);
      if (!parsed.success) throw new UserError(v.summarize([parsed.issues[0]]));
      const { projectKey: key, projectName: name, projectRoot: root, steps, ...shared } = parsed.output;

      // A call that timed out is made again, although it may have arrived.
      const run = runs.touch(shared.runId, () => ({ next: 0 }));
      const fresh = steps.filter(({ position }) => position >= run.next);
      run.next = Math.max(run.next, ...fresh.map(({ position }) => position + 1));
      await live.accept(
        fresh.map((step): BuildEvent => ({ kind: "build", project: { key, name, root }, ...shared, ...step })),
      );
      return {};
    },
  };
}
