import assert from "node:assert/strict";
import { repeatFilter } from "./repeat_filter.ts";

Deno.test("repeatFilter tells a file's changes within a second of one that was kept", () => {
  const isRepeat = repeatFilter();
  const hook = (ts: number, file_path: string, eventType = "FileChanged") =>
    isRepeat({
      kind: "activity",
      agentSource: "claude_code",
      sessionId: "s",
      origin: "hook",
      ts,
      eventType,
      detail: { metadata: { file_path } },
    });
  assert.deepEqual(
    [hook(0, "/a"), hook(10, "/b"), hook(999, "/a"), hook(999, "/a", "ConfigChange"), hook(1000, "/a")],
    [false, false, true, false, false],
  );
});
