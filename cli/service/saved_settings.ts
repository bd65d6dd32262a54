import type { FileChange } from "../../adapters/wiring/apply_changes.ts";
import { readTextFile } from "../../adapters/wiring/text_file.ts";
import type { Environment } from "../../shared/paths.ts";
import { loadSettings, settingsPath } from "../../shared/settings.ts";

/**
 * Moves the settings that are in the environment to `settings.json`. There the service, the hooks and every other
 * shell find the same ones, and a key or a password stays out of the service manager's files.
 */
export function savedSettingsChange(env: Environment): FileChange {
  const given: Record<string, string> = {};
  const { dataDir } = loadSettings(
    new Proxy(env, {
      get(_, variable: string): string | undefined {
        const [name, value] = [/^TMA1_(?!DATA_DIR$)(\w+)$/.exec(variable)?.[1], env[variable]];
        if (name && value) given[name.toLowerCase()] = value;
        return value;
      },
    }),
  );
  const before = readTextFile(settingsPath(dataDir));
  const saved = JSON.parse(before.text?.trim() || "{}") ?? {};
  const changed = Object.entries(given).filter(([name, value]) => String(saved[name]) !== value);
  if (changed.length === 0) return { before, text: before.text };
  return { before, text: `${JSON.stringify({ ...saved, ...Object.fromEntries(changed) }, null, 2)}\n`, mode: 0o600 };
}
