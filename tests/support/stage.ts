import type {
  ActivityEvent,
  AdviceEvent,
  AgentSource,
  BuildEvent,
  ChangeEvent,
  Channel,
  Event,
  Project,
  ToolEvent,
} from "../../perception/events.ts";
import { Perception, type PerceptionOptions } from "../../perception/mod.ts";

export const SHOP: Project = { key: "example.test/shop", name: "shop", root: "/code/shop" };
export const MINUTE = 60_000;

/** Perception with a clock that moves one second for each step, fed as the server feeds it. */
export class Stage {
  now = Date.UTC(2026, 0, 5);
  perception: Perception;
  readonly journal: Event[] = [];

  constructor(private readonly options: PerceptionOptions = {}) {
    this.perception = new Perception(options);
  }

  observe(event: Event) {
    this.journal.push(event);
    this.perception.observe(event);
  }

  wait(ms = 1000) {
    return this.now += ms;
  }

  restart() {
    this.perception = new Perception(this.options);
    for (const event of JSON.parse(JSON.stringify(this.journal))) this.perception.observe(event);
  }

  /** A session that has started and been given its task. */
  agent(sessionId = "aaaaaaaa-1", project = SHOP, agentSource: AgentSource = "claude_code") {
    const agent = new Actor(this, { agentSource, sessionId }, project);
    agent.start();
    agent.prompt("Fix the checkout page");
    return agent;
  }

  /** What the file sensor would report. */
  change(file: string | undefined, more: Partial<ChangeEvent> = {}) {
    const change = this.perception.attribute({
      kind: "change",
      ts: more.ts ?? this.wait(3000),
      project: SHOP,
      changeType: "file_modified",
      filePath: file && `${SHOP.root}/${file}`,
      attribution: "unknown",
      ...more,
    });
    this.observe(change);
    return change;
  }

  /** One rebuild of `tsc --watch` under `tma1 build`, which fails if it has errors. */
  rebuild(errors: Partial<BuildEvent>[] = [], exitCode = errors.length > 0 ? 1 : 0) {
    const run = { kind: "build", project: SHOP, runId: "r", position: 0, tag: "tsc", command: "tsc --watch" } as const;
    for (const error of errors) {
      this.observe({ ...run, ts: this.wait(), eventType: "output", severity: "error", ...error });
    }
    this.observe({ ...run, ts: this.wait(), eventType: "completed", severity: "info", watching: true, exitCode });
  }
}

/** One thread of a session. Each step returns what the agent is told at it. */
export class Actor {
  readonly heard: AdviceEvent[] = [];

  constructor(
    private readonly stage: Stage,
    readonly who: { agentSource: AgentSource; sessionId: string; agentId?: string },
    private readonly project = SHOP,
  ) {}

  /** The kind of every finding heard so far. */
  get kinds() {
    return this.heard.flatMap(kindsOf);
  }

  get standing() {
    return this.stage.perception.findings(this.who.sessionId, this.stage.now).map((finding) => finding.kind);
  }

  subagent(agentId: string) {
    return new Actor(this.stage, { ...this.who, agentId }, this.project);
  }

  hook(eventType: string, more: Partial<ActivityEvent> = {}) {
    const { project, who } = this;
    const ts = this.stage.wait();
    this.stage.observe({ kind: "session", ...who, ts, cwd: project.root, project });
    this.stage.observe({ kind: "activity", ...who, ts, origin: "hook", eventType, ...more });
  }

  hear(channel: Channel, alreadyBlocked?: boolean) {
    const advice = this.stage.perception.advise({ ...this.who, ts: this.stage.now, channel, alreadyBlocked });
    if (advice) {
      this.stage.observe(advice);
      this.heard.push(advice);
    }
    return advice;
  }

  start(trigger = "startup") {
    this.hook("SessionStart", { trigger });
    return this.hear("session_start");
  }

  prompt(message = "Go on") {
    this.hook("UserPromptSubmit", { message });
    return this.hear("user_prompt_submit");
  }

  stop(alreadyBlocked = false) {
    this.hook("Stop", { message: "Done." });
    return this.hear("stop_block", alreadyBlocked);
  }

  /** Starts a call, and returns the function that ends it. */
  begin(call: Partial<ToolEvent>) {
    const { toolName, command, paths } = call;
    const inputDigest = JSON.stringify([toolName, command, paths]);
    const toolUseId = `call-${this.stage.journal.length}`;
    const event = { kind: "tool", ...this.who, origin: "hook", toolUseId, inputDigest, ...call } as const;
    this.stage.observe({ ...event, ts: this.stage.wait() });
    return (end: Partial<ToolEvent> = {}) => {
      this.stage.observe({ ...event, ts: this.stage.wait(), outcome: "ok", outputDigest: end.output, ...end });
      return this.hear("post_tool_use");
    };
  }

  beginShell(command: string, more: Partial<ToolEvent> = {}) {
    return this.begin({ toolName: "Bash", action: "shell", command, ...more });
  }

  beginEdit(file: string) {
    const paths = [`${this.project.root}/${file}`];
    return this.begin({ toolName: "Edit", action: "edit", paths, inputDigest: `edit at ${this.stage.now}` });
  }

  read(file: string, output = file) {
    return this.begin({ toolName: "Read", action: "read", paths: [`${this.project.root}/${file}`] })({ output });
  }

  edit(file: string) {
    return this.beginEdit(file)();
  }

  run(command: string, output = "", exitCode = 0) {
    return this.beginShell(command)({ output, exitCode, outcome: exitCode === 0 ? "ok" : "failed" });
  }

  fail(command: string, output = "Error: Cannot find module 'left-pad'", times = 1) {
    return Array.from({ length: times }, () => this.run(command, output, 1)).at(-1);
  }

  use(contextTokens: number, contextWindow?: number) {
    const { agentSource, sessionId } = this.who;
    const totals = { inputTokens: 900_000, cacheReadTokens: 0, cacheCreationTokens: 0, outputTokens: 50_000 };
    const ts = this.stage.wait();
    this.stage.observe({ kind: "usage", agentSource, sessionId, ts, ...totals, contextTokens, contextWindow });
    return this.run(`echo ${ts}`);
  }
}

export function kindsOf(advice: AdviceEvent | undefined) {
  return advice?.findings.map((finding) => finding.kind) ?? [];
}
