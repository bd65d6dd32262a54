import { join } from "node:path";
import { serverUrl, type Settings } from "../../shared/settings.ts";
import { ConfigFile } from "../wiring/config_file.ts";
import { hookCommand } from "../wiring/hook_script.ts";
import { hooksEdit } from "../wiring/hooks_edit.ts";
import { hasComments } from "../wiring/json_format.ts";
import { mcpEdit } from "../wiring/mcp_edit.ts";
import { pointsAtServer } from "../wiring/points_at_server.ts";
import { sharedSkillsEdits } from "../wiring/skills_edit.ts";
import { TOML_FORMAT } from "../wiring/toml_format.ts";
import { valuesEdit } from "../wiring/values_edit.ts";
import type { FileEdit, Wiring, WiringContext } from "../wiring/wiring.ts";
import { untrustedHooks } from "./hook_trust.ts";
import { codexHome } from "./paths.ts";

/** The two events around a model request are left out: the rollout says all that they do. */
const EVENTS = [
  ...["SessionStart", "SessionEnd", "UserPromptSubmit", "Stop", "Interrupt"],
  ...["PreToolUse", "PostToolUse", "PermissionRequest", "SubagentStart", "SubagentStop", "PreCompact", "PostCompact"],
];

const SIGNAL_BY_EXPORTER = { exporter: "logs", trace_exporter: "traces", metrics_exporter: "metrics" };

const wiring: Wiring = {
  title: "Codex",
  executable: "codex",
  home: codexHome,
  instructionFiles: ["AGENTS.md"],
  untrustedHooks,
  edits: ({ env, settings }: WiringContext): FileEdit[] => [
    {
      ...hooksEdit(join(codexHome(env), "hooks.json"), EVENTS, hookCommand(settings, ["codex"])),
      followUp: "Start `codex`, review the new hooks and trust them. Until then Codex does not run them.",
      warning: hooksFileFault,
    },
    { ...telemetryEdit(join(codexHome(env), "config.toml"), settings), warning: hooksSwitchedOff },
    mcpEdit({
      agentSource: "codex",
      path: join(codexHome(env), "config.toml"),
      format: TOML_FORMAT,
      table: "mcp_servers",
    }, settings),
    ...sharedSkillsEdits(env),
  ],
};
export default wiring;

function hooksFileFault(json: string): string | undefined {
  const ignoredFor = (fault: string): string => `has ${fault}, and Codex ignores such a file`;
  if (json.startsWith("\uFEFF")) return ignoredFor("a byte order mark");
  if (hasComments(json)) return ignoredFor("comments");
  return "version" in JSON.parse(json) ? ignoredFor('the key "version"') : undefined;
}

function hooksSwitchedOff(config: string): string | undefined {
  return new ConfigFile(TOML_FORMAT, config.trim(), {}).get(["features", "hooks"]) === false
    ? "sets features.hooks to false"
    : undefined;
}

function telemetryEdit(path: string, settings: Settings): FileEdit {
  const exporters = Object.entries(SIGNAL_BY_EXPORTER).map(([exporter, signal]) => [
    exporter,
    { "otlp-http": { endpoint: `${serverUrl(settings)}/v1/${signal}`, protocol: "binary" } },
  ]);
  return valuesEdit({
    purpose: "telemetry",
    path,
    format: TOML_FORMAT,
    table: ["otel"],
    values: { log_user_prompt: true, ...Object.fromEntries(exporters) },
    followUp: "Run `codex app-server daemon restart`, so that Codex's background server sends telemetry.",
    obstacle(theirs: Record<string, unknown>): string | undefined {
      for (const exporter of Object.keys(SIGNAL_BY_EXPORTER)) {
        const transports = Object.values(Object(theirs[exporter]));
        const endpoint = transports.map((transport) => Object(transport).endpoint).find(Boolean);
        if (endpoint && !pointsAtServer(endpoint, settings)) {
          return `otel.${exporter} already has the endpoint ${JSON.stringify(endpoint)} in ${path}`;
        }
      }
      return theirs.exporter === "none" ? `otel.exporter is "none" in ${path}` : undefined;
    },
  });
}
