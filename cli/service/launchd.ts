import { join } from "node:path";
import { homeDir } from "../../shared/paths.ts";
import type { Service, ServiceManager } from "./manager.ts";
import { runTool, toolSucceeds } from "./system_tool.ts";
import { waitUntil } from "./wait_until.ts";

const LABEL = "ai.tma1.server";
/** launchd's own limit is 256, which watching a few projects would use up. */
const OPEN_FILES = 10240;

/** A job that is kept alive cannot be stopped, only unloaded. Its file loads it again at the next login. */
export const launchd: ServiceManager = {
  title: "launchd agent",
  definition: (service) => ({ path: plistPath(service), text: plistText(service) }),
  register: () => runTool("launchctl", "enable", `${domain()}/${LABEL}`),
  async start(service: Service): Promise<void> {
    if (await isLoaded()) return runTool("launchctl", "kickstart", `${domain()}/${LABEL}`);
    await runTool("launchctl", "bootstrap", domain(), plistPath(service));
  },
  async stop(): Promise<void> {
    await toolSucceeds("launchctl", "bootout", `${domain()}/${LABEL}`);
    // `bootout` returns before the job is gone, and until then it cannot be loaded again.
    await waitUntil(async () => !await isLoaded());
  },
};

/** A login over SSH alone has none. */
export function hasDesktopSession(): Promise<boolean> {
  return toolSucceeds("launchctl", "print", domain());
}

function isLoaded(): Promise<boolean> {
  return toolSucceeds("launchctl", "print", `${domain()}/${LABEL}`);
}

function domain(): string {
  return `gui/${Deno.uid()}`;
}

function plistPath({ env }: Service): string {
  return join(homeDir(env), "Library", "LaunchAgents", `${LABEL}.plist`);
}

function plistText({ command, variables, logPath }: Service): string {
  const environment = Object.entries(variables).map(([name, value]) => `<key>${name}</key>${string(value)}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key><array>${command.map(string).join("")}</array>
  <key>EnvironmentVariables</key>
  <dict>
    ${environment.join("\n    ")}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>ProcessType</key><string>Interactive</string>
  <key>SoftResourceLimits</key><dict><key>NumberOfFiles</key><integer>${OPEN_FILES}</integer></dict>
  <key>StandardErrorPath</key>${string(logPath)}
</dict>
</plist>
`;
}

function string(text: string): string {
  return `<string>${text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`)}</string>`;
}
