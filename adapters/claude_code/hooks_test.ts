import assert from "node:assert/strict";
import { parseHook } from "./hooks.ts";

Deno.test("a Claude Code hook gives the window that it names, else the one that its model's suffix chooses", () => {
  const windowOf = (fields: object) =>
    parseHook({ payload: { hook_event_name: "SessionStart", session_id: "s", ...fields }, receivedAt: 0, env: {} })
      .events.find((event) => event.kind === "activity")?.contextWindow;
  assert.equal(windowOf({ model: "claude-opus-4-6" }), undefined);
  assert.equal(windowOf({ model: "claude-opus-4-6[1m]" }), 1_000_000);
  assert.equal(windowOf({ model: "claude-opus-4-6[1m]", context_window: { context_window_size: 200_000 } }), 200_000);
});
