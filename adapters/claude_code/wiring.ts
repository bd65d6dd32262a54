import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Environment, homeDir } from "../../shared/paths.ts";
import { serverUrl } from "../../shared/settings.ts";
import { hookCommand } from "../wiring/hook_script.ts";
import { hooksEdit } from "../wiring/hooks_edit.ts";
import { hasComments, JSON_FORMAT } from "../wiring/json_format.ts";
import { mcpEdit } from "../wiring/mcp_edit.ts";
import { pointsAtServer } from "../wiring/points_at_server.ts";
import { skillsEdits } from "../wiring/skills_edit.ts";
import { valuesEdit } from "../wiring/values_edit.ts";
import type { FileEdit, Wiring, WiringContext } from "../wiring/wiring.ts";
import { configDirs } from "./paths.ts";

/** WorktreeCreate and WorktreeRemove are left out: a hook on those is expected to do the work itself. */
const EVENTS = [
  ...["SessionStart", "SessionEnd", "Setup", "UserPromptSubmit", "Stop", "StopFailure", "Interrupt"],
  ...["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"],
  ...["SubagentStart", "SubagentStop", "TaskCreated", "TaskCompleted", "TeammateIdle", "PreCompact", "PostCompact"],
  ...["Notification", "Elicitation", "ElicitationResult"],
  ...["FileChanged", "CwdChanged", "InstructionsLoaded", "ConfigChange", "PostModelSwitch"],
];

const ENDPOINT = "OTEL_EXPORTER_OTLP_ENDPOINT";

const wiring: Wiring = {
  title: "Claude Code",
  executable: "claude",
  home,
  instructionFiles: ["CLAUDE.md", join(".claude", "CLAUDE.md"), "AGENTS.md"],
  edits(context: WiringContext): FileEdit[] {
    const path = join(home(context.env), "settings.json");
    return [
      { ...hooksEdit(path, EVENTS, hookCommand(context.settings)), warning },
      telemetryEdit(path, context),
      serverEdit(context),
      ...skillsEdits(join(home(context.env), "skills"), { asCommands: true }),
    ];
  },
};
export default wiring;

function home(env: Environment): string {
  return configDirs(env)[0]!;
}

function warning(settings: string): string | undefined {
  if (hasComments(settings)) return "has comments, and Claude Code ignores such a file";
  return JSON.parse(settings.trim()).disableAllHooks === true ? "sets disableAllHooks" : undefined;
}

function serverEdit({ env, settings }: WiringContext): FileEdit {
  const path = join(env.CLAUDE_CONFIG_DIR ? home(env) : homeDir(env), ".claude.json");
  const where = { path, format: JSON_FORMAT, table: "mcpServers" };
  return {
    ...mcpEdit({ agentSource: "claude_code", ...where, defaults: { type: "stdio" } }, settings),
    // Claude Code goes on to keep the account in it.
    mode: existsSync(path) ? undefined : 0o600,
  };
}

function telemetryEdit(path: string, { env, settings }: WiringContext): FileEdit {
  return valuesEdit({
    purpose: "telemetry",
    path,
    format: JSON_FORMAT,
    table: ["env"],
    values: {
      CLAUDE_CODE_ENABLE_TELEMETRY: "1",
      CLAUDE_CODE_ENHANCED_TELEMETRY_BETA: "1",
      [ENDPOINT]: `${serverUrl(settings)}/v1/otlp`,
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/protobuf",
      OTEL_METRICS_EXPORTER: "otlp",
      OTEL_LOGS_EXPORTER: "otlp",
      OTEL_TRACES_EXPORTER: "otlp",
    },
    followUp: "Restart any running Claude Code session, so that it sends telemetry.",
    obstacle(theirs: Record<string, unknown>, ours: Record<string, unknown>): string | undefined {
      // The settings override the shell, so writing them would take over an export that is set up there.
      const variables = Object.entries({ ...(ENDPOINT in ours ? {} : env), ...theirs });
      const endpoints = variables.filter(([name, value]) => /^OTEL_EXPORTER_OTLP_(\w+_)?ENDPOINT$/.test(name) && value);
      const conflict = endpoints.find(([, value]) => !pointsAtServer(value, settings)) ??
        variables.find(([name, value]) =>
          rulesOutOurExport(name, String(value), ENDPOINT in ours || endpoints.length > 0)
        );
      if (!conflict) return undefined;
      const [name, value] = conflict;
      return `${name} is already ${JSON.stringify(value)} in ${name in theirs ? path : "your environment"}`;
    },
  });
}

function rulesOutOurExport(name: string, value: string, hasEndpoint: boolean): boolean {
  if (name === "CLAUDE_CODE_ENABLE_TELEMETRY") return value === "0" || value === "false";
  if (/^OTEL_EXPORTER_OTLP_(\w+_)?PROTOCOL$/.test(name)) return value === "grpc";
  // With no endpoint, an exporter sends to a collector on OTLP's default port.
  return /^OTEL_\w+_EXPORTER$/.test(name) && value.includes("otlp") && !hasEndpoint;
}
