import { isDeepStrictEqual } from "node:util";
import { ConfigFile, type KeyPath } from "./config_file.ts";
import { runsHookScript } from "./hook_script.ts";
import { JSON_FORMAT } from "./json_format.ts";
import type { FileEdit, Memo } from "./wiring.ts";

/** Seconds until an agent drops a hook. The script gives up well before. */
export const HOOK_TIMEOUT = 3;

/**
 * Registers `command` for each event in a JSON file of the shape `{"hooks": {"Stop": [{"hooks": [handler]}]}}`.
 * A handler is added last and updated where it stands, because Codex ties its trust in a hook to the position.
 */
export function hooksEdit(path: string, events: readonly string[], command: string): FileEdit {
  const handler = { type: "command", command, timeout: HOOK_TIMEOUT };

  function settle(text: string, memo: Memo, wanted: readonly string[]): string {
    const file = new ConfigFile(JSON_FORMAT, text, memo);
    for (const event of wanted) {
      const [present] = ourHandlers(file, event);
      if (!present) file.set(["hooks", event, listAt(file, ["hooks", event]).length], { id: "tma1", hooks: [handler] });
      else if (!isDeepStrictEqual(file.get(present), handler)) file.set(present, handler);
    }
    for (const event of Object.keys(file.get(["hooks"]) ?? {}).reverse()) {
      for (const surplus of ourHandlers(file, event).slice(wanted.includes(event) ? 1 : 0).reverse()) {
        const alone = listAt(file, surplus.slice(0, -1)).length === 1;
        file.remove(alone ? surplus.slice(0, -2) : surplus);
      }
    }
    return file.text;
  }

  return {
    purpose: "hooks",
    path,
    apply: (text, memo) => settle(text, memo, events),
    revert: (text, memo) => settle(text, memo, []),
  };
}

export function ourHandlers(file: ConfigFile, event: string): KeyPath[] {
  return listAt(file, ["hooks", event])
    .flatMap((_, group) =>
      listAt(file, ["hooks", event, group, "hooks"]).map((_, at) => ["hooks", event, group, "hooks", at])
    )
    .filter((handler) => runsHookScript(file.get([...handler, "command"])));
}

function listAt(file: ConfigFile, path: KeyPath): unknown[] {
  const value = file.get(path);
  return Array.isArray(value) ? value : [];
}
