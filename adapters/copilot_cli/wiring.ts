import { join } from "node:path";
import { hookCommand } from "../wiring/hook_script.ts";
import { HOOK_TIMEOUT } from "../wiring/hooks_edit.ts";
import { JSON_FORMAT } from "../wiring/json_format.ts";
import { mcpEdit } from "../wiring/mcp_edit.ts";
import { ownFileEdit } from "../wiring/own_file_edit.ts";
import { sharedSkillsEdits } from "../wiring/skills_edit.ts";
import type { FileEdit, Wiring, WiringContext } from "../wiring/wiring.ts";
import { copilotHome } from "./paths.ts";

/** permissionRequest is left out: it fires for every tool, and anything but JSON in its reply denies the tool. */
const EVENTS = [
  ...["sessionStart", "sessionEnd", "userPromptSubmitted", "agentStop", "errorOccurred"],
  ...["preToolUse", "postToolUse", "postToolUseFailure", "subagentStart", "subagentStop", "preCompact"],
];

/** There is no telemetry to set up: Copilot CLI takes that only from the shell, and its transcripts count every call. */
const wiring: Wiring = {
  title: "Copilot CLI",
  executable: "copilot",
  home: copilotHome,
  instructionFiles: ["AGENTS.md"],
  edits({ env, settings }: WiringContext): FileEdit[] {
    const shell = Deno.build.os === "windows" ? "powershell" : "bash";
    const hooks = Object.fromEntries(EVENTS.map((event) => [
      event,
      [{ type: "command", [shell]: hookCommand(settings, ["copilot_cli", event]), timeoutSec: HOOK_TIMEOUT }],
    ]));
    const text = `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`;
    const servers = { path: join(copilotHome(env), "mcp-config.json"), format: JSON_FORMAT, table: "mcpServers" };
    return [
      ownFileEdit("hooks", join(copilotHome(env), "hooks", "tma1.json"), text),
      mcpEdit({ agentSource: "copilot_cli", ...servers, defaults: { type: "local", tools: ["*"] } }, settings),
      ...sharedSkillsEdits(env),
    ];
  },
};
export default wiring;
