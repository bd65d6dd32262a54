import type { AdviceEvent, AgentSource, Event, Opening } from "../perception/events.ts";
import type { Environment } from "../shared/paths.ts";
import type { Emitter, Telemetry } from "../shared/telemetry.ts";
import type { Wiring } from "./wiring/wiring.ts";

/** Everything that tma1 knows of one agent's formats. Events leave it whole: clipping and redaction come after. */
export interface Adapter {
  agentSource: AgentSource;
  hooks?: HookProtocol;
  transcripts?: TranscriptSource;
  telemetry?: TelemetryReader;
  /** Loaded on demand, because only the commands that set an agent up need it. */
  wiring?(): Promise<{ default: Wiring }>;
}

export interface HookRequest {
  /** The JSON that the agent wrote to the hook's standard input. */
  payload: unknown;
  /** The event's name, for an agent that leaves it out of the payload. */
  event?: string;
  receivedAt: number;
  env: Environment;
}

export interface Hook {
  /** A `session` event first, then an `activity`, then whatever else the payload tells. */
  events: Event[];
  /** The file that holds the session, as the payload names it. */
  transcriptPath?: string;
  /** Present if a reply to this hook reaches the model. */
  opening?: Opening;
  /** The advice in the shape that this agent needs for this event. With no advice, the reply is empty. */
  reply(advice: AdviceEvent): string;
}

export interface HookProtocol {
  /** @throws if the payload is not one of this agent's hooks. */
  parse(request: HookRequest): Hook | Promise<Hook>;
}

export interface TranscriptSource {
  /** The folders to search, which need not exist. */
  roots(env: Environment): string[];
  /** The transcript that a file below a root is, or is a part of, as a database's log is. */
  transcriptOf(path: string): string | undefined;
  /** What the transcript gained since `cursor`, in pieces of bounded size. Reading anything twice is harmless. */
  read(path: string, cursor?: string): AsyncIterable<TranscriptChunk>;
}

export interface TranscriptChunk {
  events: Event[];
  /** Where to go on from, once the events are stored. */
  cursor: string;
  /** True for the piece that starts the transcript, whether it is new or is being read again. */
  first: boolean;
  bytes: number;
  /** Records that could not be parsed. */
  broken: number;
  /** Records of a type or version that the adapter does not know. */
  unknown: number;
}

export interface TelemetryReader {
  /** Records go to the first adapter in the registry that claims their emitter. */
  claims(emitter: Emitter): boolean;
  read(telemetry: Pick<Telemetry, "logs" | "spans">): Event[];
}
