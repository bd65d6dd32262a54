import { join } from "node:path";
import type { Environment } from "../../shared/paths.ts";
import { ConfigFile, type ConfigFormat } from "../wiring/config_file.ts";
import { ourHandlers } from "../wiring/hooks_edit.ts";
import { JSON_FORMAT } from "../wiring/json_format.ts";
import { readTextFile } from "../wiring/text_file.ts";
import { TOML_FORMAT } from "../wiring/toml_format.ts";
import { codexHome } from "./paths.ts";

/**
 * Codex records its trust in a hook under the hook's file, event and position. The hash that it keeps there is its own
 * affair, so a hook that was edited since it was trusted passes here, and shows as one that is never heard from.
 */
export function untrustedHooks(env: Environment): number {
  const config = read(TOML_FORMAT, join(codexHome(env), "config.toml"));
  const hooksPath = join(codexHome(env), "hooks.json");
  const spellings = [hooksPath, join(Deno.realPathSync(codexHome(env)), "hooks.json")];
  const hooks = read(JSON_FORMAT, hooksPath);
  const handlers = Object.keys(hooks.get(["hooks"]) ?? {}).flatMap((event) => ourHandlers(hooks, event));
  return handlers.filter(([, event, group, , at]) => {
    const position = `${String(event).replace(/\B[A-Z]/g, "_$&").toLowerCase()}:${group}:${at}`;
    return !spellings.some((path) => {
      const state = ["hooks", "state", `${path}:${position}`];
      return config.get([...state, "trusted_hash"]) && config.get([...state, "enabled"]) !== false;
    });
  }).length;
}

function read(format: ConfigFormat, path: string): ConfigFile {
  return new ConfigFile(format, readTextFile(path).text?.trim() ?? "", {});
}
