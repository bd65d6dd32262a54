import { ago } from "../../perception/time.ts";
import { counted } from "../output/numbers.ts";
import { say } from "../output/say.ts";
import type { AgentReport, Report } from "./report.ts";

const LABEL_WIDTH = 14;
const PART_NAMES: Record<string, string> = { mcp: "MCP", telemetry: "OTLP" };
const HEARD_PARTS = ["hooks", "telemetry", "mcp"];

/** In brief, each agent has one line and the notes are only counted. */
export function printReport(report: Report, brief: boolean): void {
  const { server, service, store, greptimedb, transcripts, problems } = report;
  const backlog = server.pending ? `, ${server.pending} pending` : "";
  row("Server", server.running ? `${server.url}, version ${server.version}${backlog}` : "not running");
  row("Service", service ? `${service.manager}${brief ? "" : `, logging to ${service.log}`}` : "not installed");
  row("Store", `${store.engine ? `${store.engine}, ` : ""}${size(store.bytes)} in ${store.data_dir}`);
  if (greptimedb) {
    const { state, spooled, dashboard, postgres, mysql, passwords_file } = greptimedb;
    row("GreptimeDB", `${state}${spooled > 0 ? `, ${counted(spooled, "write")} waiting on disk` : ""}`);
    const ways = { Dashboard: dashboard, Postgres: postgres, MySQL: mysql, Passwords: passwords_file };
    for (const [label, text] of Object.entries(ways)) if (text) row(`  ${label}`, text);
  }
  if (transcripts) {
    const skipped = transcripts.broken_lines + transcripts.unknown_lines;
    row("Transcripts", `${counted(transcripts.files, "file")}, ${counted(skipped, "line")} skipped`);
  }
  for (const agent of report.agents) printAgent(agent, brief, server.running);

  const shown = brief ? problems.filter(({ severity }) => severity === "error") : problems;
  for (const { severity, problem, fix } of shown) {
    say("");
    say(`${severity === "error" ? "Problem" : "Note"}: ${problem}`, severity === "error" ? "red" : "yellow");
    say(`  Fix: ${fix}`);
  }
  const hidden = problems.length - shown.length;
  const closing = [report.ok && "Nothing is wrong.", hidden > 0 && `\`tma1 doctor\` has ${counted(hidden, "note")}.`];
  if (!closing.some(Boolean)) return;
  say("");
  say(closing.filter(Boolean).join(" "), report.ok ? "green" : undefined);
}

function printAgent({ title, present, wired, last_call, parts }: AgentReport, brief: boolean, known: boolean): void {
  const state = wired ? "wired" : present ? "not wired" : "not found";
  const entries = wired ? Object.entries(parts) : [];
  const lacking = entries.filter(([, part]) => brief && part.state !== "wired")
    .map(([purpose, part]) => `${PART_NAMES[purpose] ?? purpose} ${part.state}`);
  row(title, [state, ...lacking, ...last_call ? [`last call ${since(last_call)}`] : []].join(", "));
  if (brief) return;
  for (const [purpose, { state, last_heard }] of entries) {
    const heard = last_heard ? `, last heard ${since(last_heard)}` : ", not heard from yet";
    row(`  ${PART_NAMES[purpose] ?? purpose}`, `${state}${known && HEARD_PARTS.includes(purpose) ? heard : ""}`);
  }
}

function row(label: string, text: string): void {
  say(`${label.padEnd(LABEL_WIDTH - 1)} ${text}`);
}

function size(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

function since(time: string): string {
  return ago(Date.parse(time), Date.now());
}
