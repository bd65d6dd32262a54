import {
  answerOf,
  promptOf,
  stepOf,
  toolResultOf,
  toolStartOf,
  type TranscriptLine,
} from "../../adapters/common/line_events.ts";
import type { ActivityEvent, CallEvent, Event, InSession } from "../../perception/events.ts";
import type { DemoAgent, ToolUse } from "./agents.ts";
import type { Dice } from "./dice.ts";

interface ToolRun {
  /** How long it typically takes. */
  ms?: number;
  failed?: boolean;
  /** The user is asked first, and answers so. */
  permission?: "granted" | "denied";
}

const API_ERRORS = ["529 Overloaded", "429 Rate limit reached", "500 Internal server error"];
const COMPACTS_AT = 0.86;

/** Writes what one thread of a made-up session does, as the events that its adapter would give. */
export class Thread<Agent extends DemoAgent = DemoAgent> {
  #context: number;
  #cached = 0;

  /** @param where its `ts` is the thread's clock. */
  constructor(
    readonly dice: Dice,
    readonly agent: Agent,
    readonly where: InSession,
    readonly model: string,
    readonly cwd: string,
    readonly gitBranch?: string,
    readonly events: Event[] = [],
  ) {
    this.#context = dice.between(14_000, 22_000);
  }

  wait(typicalMs: number): number {
    const ms = this.dice.around(typicalMs);
    this.where.ts += ms;
    return ms;
  }

  step(eventType: string, facts?: Partial<ActivityEvent>): void {
    this.events.push(...stepOf(this.#line(), eventType, facts));
  }

  prompt(text: string): void {
    this.events.push(...promptOf(this.#line(), text, this.where.agentId === undefined));
  }

  answer(content: string): void {
    this.#callModel(320);
    this.#say("assistant", content);
  }

  /** @param result what the tool answers, or what it does before it answers. */
  use(
    [name, input]: ToolUse,
    result: string | ((toolUseId: string) => string),
    run: ToolRun & { thinking?: string } = {},
  ): void {
    this.#callModel(run.thinking ? 620 : 170);
    this.#say("thinking", run.thinking);
    const toolUseId = `call_${this.dice.hex(24)}`;
    const call = { ...this.agent.describe(name, input, this.cwd), toolUseId };
    this.events.push(...toolStartOf(this.#line(), 0, call, input));
    if (run.permission) {
      this.step("PermissionRequest", { origin: "hook", toolName: name, detail: { toolInput: input } });
      this.wait(9000);
    }
    const started = this.where.ts;
    const output = typeof result === "string" ? result : result(toolUseId);
    this.wait(run.ms ?? 40);
    const outcome = run.permission === "denied" ? "denied" : run.failed ? "failed" : "ok";
    const exitCode = call.action === "shell" && outcome !== "denied" ? Number(outcome === "failed") : undefined;
    const end = { ...call, outcome, exitCode, durationMs: this.where.ts - started } as const;
    this.events.push(...toolResultOf(this.#line(), 0, end, output));
    this.#context += this.dice.around(2600);
  }

  /** A thread that starts now, beside this one. */
  subagent(): Thread<Agent> {
    const where = { ...this.where, agentId: `a${this.dice.hex(16)}` };
    return new Thread(this.dice, this.agent, where, this.agent.subagentModel, this.cwd, this.gitBranch, this.events);
  }

  #callModel(typicalOutput: number, purpose?: string): void {
    const { dice, agent: { provider, contextWindow }, model, gitBranch } = this;
    if (!purpose && this.#context > contextWindow * COMPACTS_AT) this.#compact();
    const call = (facts: Partial<CallEvent>): void => {
      const callId = `req_${dice.hex(24)}`;
      this.events.push({
        kind: "call",
        ...this.where,
        origin: "transcript",
        callId,
        model,
        provider,
        gitBranch,
        contextWindow,
        purpose,
        ...facts,
      });
    };
    if (dice.chance(0.004)) call({ durationMs: this.wait(2000), error: dice.pick(API_ERRORS) });

    const outputTokens = dice.around(typicalOutput);
    const ttftMs = this.wait(400 + model.length % 4 * 250 + this.#context / 400);
    const durationMs = ttftMs + this.wait(outputTokens * (model === this.agent.subagentModel ? 6 : 13));
    // Now and then the cache has expired.
    const cacheReadTokens = dice.chance(0.02) ? 0 : this.#cached;
    const fresh = this.#context - cacheReadTokens;
    const cacheCreationTokens = model.startsWith("claude") ? fresh - 3 : 0;
    const reasoningTokens = model.startsWith("gpt") ? outputTokens >> 1 : undefined;
    call({
      inputTokens: fresh - cacheCreationTokens,
      cacheReadTokens,
      cacheCreationTokens,
      outputTokens,
      reasoningTokens,
      durationMs,
      ttftMs,
    });
    this.#cached = this.#context;
    this.#context += outputTokens;
  }

  #compact(): void {
    this.step("PreCompact", { trigger: "auto" });
    this.#callModel(2400, "compaction");
    [this.#context, this.#cached] = [this.dice.between(24_000, 32_000), 0];
    this.step("PostCompact", { trigger: "auto" });
  }

  #say(messageType: "assistant" | "thinking", content?: string): void {
    this.events.push(...answerOf(this.#line(), 0, { messageType, content, model: this.model }));
  }

  #line(): TranscriptLine {
    this.where.ts++;
    return { where: { ...this.where }, uuid: this.dice.hex(20), offset: this.events.length, inherited: false };
  }
}
