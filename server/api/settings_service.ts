import type { MessageInitShape } from "@bufbuild/protobuf";
import { RULES } from "../../perception/rules/registry.ts";
import type { CurrentSettingsSchema } from "../../proto/gen/tma1/v1/settings_pb.ts";
import { UserError } from "../../shared/errors.ts";
import { lifetimeText } from "../../shared/lifetime.ts";
import { setLogLevel } from "../../shared/log.ts";
import { loadSettings, readSaved, type Settings, settingsPath, variableOf } from "../../shared/settings.ts";
import type { Daemon } from "../daemon.ts";
import { PROVIDERS } from "../review/providers.ts";

/** The settings that take effect at once, by their keys in `settings.json`. */
const ADJUSTABLE = {
  llm_api_key: "llmApiKey",
  llm_provider: "llmProvider",
  llm_model: "llmModel",
  log_level: "logLevel",
  data_ttl: "dataTtlMs",
  query_concurrency: "queryConcurrency",
  disabled_rules: "disabledRules",
  context_pressure_threshold: "contextPressureThreshold",
} as const satisfies Record<string, keyof Settings>;
const KEYS = Object.keys(ADJUSTABLE);
const KINDS = RULES.map(({ kind }) => kind);
/** Four characters of a shorter key would give too much of it away. */
const HINTED_KEY_CHARS = 20;

type Current = MessageInitShape<typeof CurrentSettingsSchema>;

/** Answers the Connect service and `/api/settings` alike. */
export class SettingsEditor {
  constructor(private readonly daemon: Daemon) {}

  getSettings(): Current {
    const { llmApiKey = "", llmProvider, llmModel, logLevel, dataTtlMs, dataDir, ...others } = this.daemon.settings;
    const { queryConcurrency, disabledRules, contextPressureThreshold } = others;
    return {
      llmApiKeySet: llmApiKey !== "",
      llmApiKeyHint: llmApiKey.length >= HINTED_KEY_CHARS ? `…${llmApiKey.slice(-4)}` : "",
      llmProvider,
      llmModel,
      logLevel,
      dataTtl: lifetimeText(dataTtlMs),
      queryConcurrency,
      disabledRules,
      contextPressureThreshold,
      envOverrides: KEYS.filter((key) => Deno.env.get(variableOf(key))),
      rules: KINDS,
      defaultModels: Object.fromEntries(Object.entries(PROVIDERS).map(([name, one]) => [name, one.defaultModel])),
      path: settingsPath(dataDir),
    };
  }

  /** @throws {UserError} if any value is wrong. Nothing is saved then. */
  async updateSettings({ values }: { values: Record<string, string> }): Promise<Current> {
    const { default: writeFileAtomic } = await import("write-file-atomic");
    const { settings, recorder } = this.daemon;
    const changes = changesIn(values);
    const path = settingsPath(settings.dataDir);
    writeFileAtomic.sync(path, `${JSON.stringify({ ...readSaved(path), ...changes }, null, 2)}\n`, { mode: 0o600 });

    // Only what was asked for changes: a lifetime that was edited by hand must not start deleting now.
    const loaded = loadSettings();
    const fields = Object.entries(ADJUSTABLE).filter(([key]) => key in changes).map(([, field]) => field);
    Object.assign(settings, Object.fromEntries(fields.map((field) => [field, loaded[field]])));
    setLogLevel(settings.logLevel);
    await recorder.adjust(settings);
    return this.getSettings();
  }
}

/** What to save. Undefined takes a key out of the file. */
function changesIn(values: Record<string, string>): Record<string, unknown> {
  const changes: Record<string, unknown> = {};
  const env = Deno.env.toObject();
  for (const [key, given] of Object.entries(values)) {
    if (!KEYS.includes(key)) throw new UserError(`"${key}" cannot be set here. These can: ${KEYS.join(", ")}.`);
    const text = given.trim();
    if (key === "llm_api_key" && text === "") continue;
    if (key === "llm_api_key" && /[^!-~]/.test(text)) throw new UserError("An API key has only ASCII, and no spaces.");
    changes[key] = text === "" || text === "__clear__" ? undefined : text;
    // A variable would hide a wrong value until the day that it is unset.
    delete env[variableOf(key)];
  }

  const parsed = loadSettings(env, changes);
  const unknown = "disabled_rules" in changes && parsed.disabledRules.find((kind) => !KINDS.includes(kind));
  if (unknown) throw new UserError(`There is no rule "${unknown}". The rules are ${KINDS.join(", ")}.`);
  for (const key of ["query_concurrency", "context_pressure_threshold", "disabled_rules"] as const) {
    if (changes[key] !== undefined) changes[key] = parsed[ADJUSTABLE[key]];
  }
  return changes;
}
