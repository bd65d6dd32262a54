import type { ActivityEvent, AdviceEvent, CallEvent, Channel, Event, InSession, MessageEvent } from "./events.ts";
import type { Perception } from "./mod.ts";

const BUCKETS = ["inputTokens", "cacheReadTokens", "cacheCreationTokens", "outputTokens"] as const;

/** Plays recorded events as if their hooks were firing, and returns what the agents would have been told. */
export function replay(events: Event[], perception: Perception, contextWindow?: number): AdviceEvent[] {
  const player = new Player(perception, contextWindow);
  for (const event of events.filter(isPlayed).sort((a, b) => a.ts - b.ts)) player.play(event);
  return player.finish();
}

/** Whether a replay has a use for this event. Most of a transcript's bulk is messages that it does not. */
export function isPlayed(event: Event): boolean {
  if (event.kind !== "message") return true;
  const { agentId, messageType, author } = event;
  return agentId === undefined &&
    (messageType === "user" ? author === "person" : messageType === "assistant" && author === "model");
}

class Player {
  readonly #told: AdviceEvent[] = [];
  /** A transcript marks no end of a turn: that is the main thread's last answer before the next prompt. */
  readonly #possibleStops = new Map<string, ActivityEvent>();
  readonly #calls = new Map<string, CallEvent>();

  constructor(private readonly perception: Perception, private readonly contextWindow?: number) {}

  play(event: Event): void {
    if (event.kind === "message") return this.#playMessage(event);
    if (event.kind === "call") return this.#playCall(event);
    this.perception.observe(event);
    if (event.kind === "tool") {
      if (event.agentId === undefined) this.#possibleStops.delete(event.sessionId);
      if (event.outcome === "ok" || event.outcome === "failed") this.#tell(event, "post_tool_use");
    } else if (event.kind === "activity" && event.agentId === undefined) {
      if (event.eventType === "SessionStart" || event.eventType === "PostCompact") this.#tell(event, "session_start");
    }
  }

  finish(): AdviceEvent[] {
    for (const sessionId of this.#possibleStops.keys()) this.#endTurn(sessionId);
    return this.#told;
  }

  #playMessage(event: MessageEvent): void {
    const hook = { ...event, kind: "activity", origin: "transcript", message: event.content } as const;
    if (event.messageType === "assistant") {
      this.#possibleStops.set(event.sessionId, { ...hook, eventType: "Stop" });
    } else {
      this.#endTurn(event.sessionId);
      this.perception.observe({ ...hook, eventType: "UserPromptSubmit" });
      this.#tell(event, "user_prompt_submit");
    }
  }

  #endTurn(sessionId: string): void {
    const stop = this.#possibleStops.get(sessionId);
    if (!stop) return;
    this.#possibleStops.delete(sessionId);
    this.perception.observe(stop);
    this.#tell(stop, "stop_block");
  }

  /** Stands in for the store, which counts a session's usage while the server runs. */
  #playCall(call: CallEvent): void {
    const { ts, agentSource, sessionId, inputTokens = 0, cacheReadTokens = 0, cacheCreationTokens = 0 } = call;
    const before = this.perception.session(sessionId)?.usage;
    const earlierReport = this.#calls.get(call.callId);
    this.#calls.set(call.callId, call);
    const totals = { inputTokens: 0, cacheReadTokens: 0, cacheCreationTokens: 0, outputTokens: 0 };
    for (const bucket of BUCKETS) {
      totals[bucket] = (before?.[bucket] ?? 0) + (call[bucket] ?? 0) - (earlierReport?.[bucket] ?? 0);
    }
    const contextTokens = inputTokens + cacheReadTokens + cacheCreationTokens;
    const request = call.agentId === undefined && call.purpose === undefined && contextTokens > 0
      ? { ts, contextTokens, contextWindow: call.contextWindow ?? this.contextWindow }
      : before;
    if (request) this.perception.observe({ ...request, ...totals, kind: "usage", agentSource, sessionId });
  }

  #tell(where: InSession & { toolUseId?: string }, channel: Channel): void {
    const advice = this.perception.advise({ ...where, channel });
    if (!advice) return;
    this.perception.observe(advice);
    this.#told.push(advice);
  }
}
