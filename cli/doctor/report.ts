import { isWired, type WiredPart } from "../../adapters/wiring/inspect_wiring.ts";
import { serverUrl } from "../../shared/settings.ts";
import { VERSION } from "../../shared/version.ts";
import { agentFindings, lastHeard, ownParts } from "./agent_findings.ts";
import type { Checkup } from "./checkup.ts";
import type { Finding } from "./finding.ts";
import { dataFindings, serverFindings } from "./server_findings.ts";

/** What `--json` prints. Times are RFC 3339, and what is unknown is null. */
export interface Report {
  ok: boolean;
  version: string;
  server: { running: boolean; url: string; version: string | null; pid: number | null; pending: number | null };
  service: { manager: string; log: string } | null;
  store: { engine: string | null; data_dir: string; bytes: number };
  greptimedb: GreptimeReport | null;
  agents: AgentReport[];
  transcripts: { files: number; broken_lines: number; unknown_lines: number } | null;
  unpriced_models: { model: string; calls: number }[];
  problems: Finding[];
}

interface GreptimeReport {
  state: string;
  /** Batches on disk that wait for it. */
  spooled: number;
  dashboard: string;
  postgres: string;
  mysql: string | null;
  passwords_file: string | null;
}

export interface AgentReport {
  agent: string;
  title: string;
  present: boolean;
  wired: boolean;
  last_call: string | null;
  parts: Record<string, { state: WiredPart["state"]; path: string; last_heard: string | null }>;
}

export function reportOf(checkup: Checkup): Report {
  const { settings, holder, status, intake, service } = checkup;
  const problems = [...serverFindings(checkup), ...agentFindings(checkup), ...dataFindings(checkup)];
  const read = status?.transcripts;
  return {
    ok: problems.every(({ severity }) => severity !== "error"),
    version: VERSION,
    server: {
      running: status !== undefined,
      url: status?.dashboard ?? holder?.url ?? serverUrl(settings),
      version: status?.version ?? null,
      pid: holder?.pid ?? null,
      pending: status?.pending ?? null,
    },
    service: service ? { manager: service.title, log: service.logPath } : null,
    store: { engine: status?.storage ?? null, data_dir: settings.dataDir, bytes: checkup.storeBytes },
    greptimedb: greptimeReport(checkup),
    agents: agentReports(checkup),
    transcripts: read ? { files: read.files, broken_lines: read.brokenLines, unknown_lines: read.unknownLines } : null,
    unpriced_models: intake?.unpricedModels.map(({ model, calls }) => ({ model, calls })) ?? [],
    problems,
  };
}

function greptimeReport({ status }: Checkup): GreptimeReport | null {
  if (!status?.greptimedb || !status.databaseAccess) return null;
  const { dashboard, postgres, mysql = null, passwordsFile = null } = status.databaseAccess;
  return {
    state: status.greptimedb,
    spooled: status.spooled,
    dashboard,
    postgres,
    mysql,
    passwords_file: passwordsFile,
  };
}

function agentReports({ agents, intake }: Checkup): AgentReport[] {
  return agents.map((agent) => {
    const { transcripts, telemetry } = intake?.agents.find(({ agentSource }) => agentSource === agent.agentSource) ??
      {};
    const parts = ownParts(agent).map(({ purpose, state, path }) => [
      purpose.toLowerCase(),
      { state, path, last_heard: time(lastHeard(intake, agent.agentSource, purpose)) },
    ]);
    return {
      agent: agent.agentSource,
      title: agent.title,
      present: agent.present,
      wired: isWired(agent),
      last_call: time(Math.max(transcripts ?? 0, telemetry ?? 0)),
      parts: Object.fromEntries(parts),
    };
  });
}

function time(ms?: number): string | null {
  return ms ? new Date(ms).toISOString() : null;
}
