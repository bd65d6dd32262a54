import type { BuildEvent, ChangeEvent, Project } from "../../perception/events.ts";
import type { CodingAgent } from "./agents.ts";
import type { Repository, Task } from "./repositories.ts";
import type { Thread } from "./thread.ts";

/** What the edits after the first one add. */
const REMARKS = [
  "Empty input needs no special case.",
  "The order of these steps matters.",
  "Callers rely on this being safe to repeat.",
  "See the test for the edge case.",
  "This runs once for each request.",
];

/** The moves of a coding agent at one task, and what the sensors see meanwhile. */
export class Workbench {
  readonly path: string;
  #code: string;
  #edits = 0;

  constructor(
    readonly thread: Thread<CodingAgent>,
    readonly repository: Repository,
    readonly task: Task,
    readonly project: Project,
  ) {
    this.path = `${project.root}/${task.file}`;
    this.#code = task.before;
  }

  read(file = this.task.file): void {
    const listing = this.#code.split("\n").map((line, at) => `${at + 41}\t${line}`).join("\n");
    this.thread.use(this.thread.agent.read(`${this.project.root}/${file}`), listing);
  }

  search(): void {
    const { symbol, file, test } = this.task;
    this.thread.use(this.thread.agent.search(symbol), `${file}:40: ${symbol}\n${test}:12: ${symbol}`, { ms: 120 });
  }

  edit(thinking?: string): void {
    const { thread, task } = this;
    const remark = `${task.after.match(/^\s*/)![0]}${task.file.endsWith(".py") ? "#" : "//"} ${
      REMARKS[this.#edits % REMARKS.length]
    }\n`;
    const code = this.#edits++ === 0 ? task.after : remark + task.after;
    const use = thread.agent.edit(this.path, this.#code, code);
    if (thread.dice.chance(0.05)) {
      thread.use(use, `The text to replace was not found in ${task.file}.`, { failed: true });
      this.read();
    }
    thread.use(use, `Updated ${task.file}.`, { thinking, ms: 70 });
    this.#code = code;
  }

  /** Runs the build or the tests under `tma1 build`. With an `error` they fail. */
  check(tag: "build" | "test", error?: string): void {
    const { thread, repository, project } = this;
    const command = repository[`${tag}Command`];
    const message = error ?? (tag === "test" ? repository.passed : "Done.");
    const runId = thread.dice.hex(16);
    const record = (position: number, facts: Pick<BuildEvent, "eventType"> & Partial<BuildEvent>): void => {
      thread.events.push({
        kind: "build",
        ts: thread.where.ts,
        project,
        runId,
        position,
        tag,
        command,
        severity: "info",
        ...facts,
      });
    };
    thread.use(thread.agent.shell(command), () => {
      record(0, { eventType: "started" });
      const durationMs = thread.wait(tag === "test" ? 9000 : 4000);
      const severity = error ? "error" : "info";
      const site = error && tag === "build" ? { filePath: this.path, lineNo: 42 } : {};
      record(1, { eventType: "output", stream: "stdout", severity, message, ...site });
      record(2, { eventType: "completed", stream: "exit", severity, exitCode: error ? 1 : 0, durationMs });
      return message;
    }, { failed: error !== undefined });
  }

  /** A command that the user has to allow. */
  ask(command: string, output: string, permission: "granted" | "denied" = "granted"): void {
    const { thread } = this;
    thread.use(thread.agent.shell(command), output, { permission, ms: permission === "granted" ? 700 : 1 });
  }

  /** Subagents that look around side by side. */
  delegate(...tasks: string[]): void {
    const { thread } = this;
    const ends = tasks.map((message) => {
      const started = thread.where.ts;
      thread.use(thread.agent.delegate(message), (toolUseId) => this.#explore(message, toolUseId));
      const ended = thread.where.ts;
      thread.where.ts = started + 6000;
      return ended;
    });
    thread.where.ts = Math.max(...ends);
  }

  /** A change that a sensor sees. */
  changed(change: Partial<ChangeEvent>): void {
    const { thread: { events, where: { ts } }, project } = this;
    events.push({ kind: "change", ts, project, changeType: "file_modified", attribution: "human", ...change });
  }

  #explore(message: string, toolUseId: string): string {
    const { repository, task, project } = this;
    const thread = this.thread.subagent();
    const bench = new Workbench(thread, repository, task, project);
    const agentType = thread.dice.pick(["Explore", "Explore", "code-reviewer", "general-purpose"]);
    thread.step("SubagentStart", { agentType, toolUseId, message });
    thread.prompt(message);
    bench.search();
    for (const { file, test } of repository.tasks) [file, test].forEach((path) => bench.read(path));
    const report =
      `\`${task.symbol}\` is defined in \`${task.file}\` and tested in \`${task.test}\`. Nothing else calls it.`;
    thread.answer(report);
    thread.step("SubagentStop", { agentType, message: report });
    this.thread.where.ts = thread.where.ts;
    return report;
  }
}
