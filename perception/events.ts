/**
 * The one vocabulary of tma1. Adapters and sensors produce these events; perception folds them; the store keeps them.
 * Events are plain JSON, so that they cross threads and survive in the journal. Times are epoch milliseconds.
 */

export const AGENT_SOURCES = ["claude_code", "codex", "copilot_cli", "openclaw", "genai"] as const;
export type AgentSource = (typeof AGENT_SOURCES)[number];

/** Where a fact was learned, best first. A `copy` is history that a fork repeats from its parent. */
export const ORIGINS = ["transcript", "log", "span", "hook", "copy"] as const;
export type Origin = (typeof ORIGINS)[number];

/** A repository, with its worktrees and subfolders. */
export interface Project {
  /** The same on every machine: the normalised remote, else the root commit, else the path. */
  key: string;
  name: string;
  /** The checkout that the work happens in, by its real path. Each worktree has its own. */
  root: string;
}

/** A folder as an agent spells it, and its real path. */
export interface Link {
  from: string;
  to: string;
}

export interface InSession {
  ts: number;
  agentSource: AgentSource;
  /** The top-level session, also for what a subagent does. */
  sessionId: string;
  /** The subagent, if it was not the main thread. */
  agentId?: string;
}

/** Facts about a session as of `ts`. A session spans its earliest to its latest such event. */
export interface SessionEvent extends Omit<InSession, "agentId"> {
  kind: "session";
  cwd?: string;
  /** Filled in from `cwd` after the adapter has run. */
  project?: Project;
  /** Filled in likewise, if `cwd` leads through a symbolic link. */
  link?: Link;
  /** The key of the repository's remote, if the agent noted it. It places a session whose checkout is gone. */
  remoteKey?: string;
  gitBranch?: string;
  /** What a person asked for. The earliest one names the session. */
  title?: string;
  forkedFrom?: string;
}

/** Names the session of a trace. What is filed under the trace's own id, before or after, belongs to that session. */
export interface TraceEvent extends Omit<InSession, "agentId"> {
  kind: "trace";
  traceId: string;
}

/** The four buckets are disjoint and add up to the call's total. */
export interface TokenCounts {
  /** Uncached input only. */
  inputTokens: number;
  cacheReadTokens: number;
  cacheCreationTokens: number;
  outputTokens: number;
}

/** One source's account of one model call. Absent token counts are unknown, not zero. */
export interface CallEvent extends InSession, Partial<TokenCounts> {
  kind: "call";
  origin: Origin;
  /** Reports of one agent that share an id describe one call. It is the same each time the report is read. */
  callId: string;
  /** A second id of the same call, for a source that knows two. */
  aliasId?: string;
  model?: string;
  provider?: string;
  serviceTier?: string;
  /** A part of `cacheCreationTokens`. */
  cacheCreation1hTokens?: number;
  /** A part of `outputTokens`. */
  reasoningTokens?: number;
  durationMs?: number;
  ttftMs?: number;
  error?: string;
  gitBranch?: string;
  contextWindow?: number;
  /** Set for a call beside the conversation, such as `compaction` or `title`. Its size is not the context's. */
  purpose?: string;
  /** Names a set of reports that may describe the same calls without sharing an id. */
  scope?: string;
  /** Above 0, the report is a stand-in: it counts only until its scope has a report with a lower number. */
  standIn?: number;
  /** A stand-in with these bounds gives way only to a report whose `ts` lies between them. */
  coversFrom?: number;
  coversTo?: number;
  /** A report with these ids is withdrawn once a span below its own reports a call. */
  traceId?: string;
  spanId?: string;
}

export type MessageType = "user" | "assistant" | "thinking" | "tool_use" | "tool_result";

/** One block of a conversation. */
export interface MessageEvent extends InSession {
  kind: "message";
  /** The same each time the block is read, as is its `ts`, and the same in a fork's copy. */
  messageId: string;
  /** Orders blocks that share a `ts`. */
  position: number;
  messageType: MessageType;
  /** Who wrote the text. Not every `user` message is a person's; `tma1` marks what we injected or answered. */
  author: "person" | "model" | "tool" | "system" | "tma1";
  /** For `tool_use`, the arguments as JSON. */
  content: string;
  model?: string;
  toolName?: string;
  toolUseId?: string;
  /** True for history that a fork repeats from its parent. */
  inherited?: boolean;
  /** True if another record may tell of the same block at another time. Only one is kept. */
  retold?: boolean;
}

/** What a tool does, whatever the agent calls it. */
export type ToolAction = "read" | "edit" | "shell" | "search" | "fetch" | "delegate" | "other";
export type ToolOutcome = "ok" | "failed" | "denied" | "interrupted";

/** The start of a tool call or, with an `outcome`, its end. Either may leave out what the other has. */
export interface ToolEvent extends InSession {
  kind: "tool";
  origin: Origin;
  /** Absent where hooks carry no id. Such an event feeds perception, and the transcript's is the one stored. */
  toolUseId?: string;
  /** Pairs a call with its hooks where those carry no id: a digest of the name and arguments. */
  matchId?: string;
  toolName?: string;
  action?: ToolAction;
  /** Absolute paths of the files that a `read` or an `edit` names. Links are followed after the adapter has run. */
  paths?: string[];
  command?: string;
  /** Where the command runs. */
  cwd?: string;
  /** True when the command goes on after the call returns, so that its outcome says nothing of the command. */
  background?: boolean;
  outcome?: ToolOutcome;
  exitCode?: number;
  durationMs?: number;
  /** What a command printed, or why any tool failed. */
  output?: string;
  /** Equal for equal arguments, and for equal results. */
  inputDigest?: string;
  outputDigest?: string;
}

/** The names that tma1 acts on. An agent's other hook events keep their own. */
export type ActivityType =
  | "SessionStart"
  | "SessionEnd"
  | "UserPromptSubmit"
  | "PreToolUse"
  | "PostToolUse"
  | "PostToolUseFailure"
  | "PermissionRequest"
  | "SubagentStart"
  | "SubagentStop"
  | "PreCompact"
  | "PostCompact"
  | "PostModelSwitch"
  | "SkillInvoked"
  | "Stop"
  | "StopFailure"
  | "Interrupt"
  | (string & Record<never, never>);

/**
 * A step in a session's life: every hook, and from transcripts the sessions, subagents, compactions and skills.
 * A transcript's prompts and tool calls are messages instead.
 */
export interface ActivityEvent extends InSession {
  kind: "activity";
  origin: Origin;
  eventType: ActivityType;
  /** For a transcript's event: the same each time it is read, as is its `ts`. */
  eventId?: string;
  /** Why it happened: `startup`, `resume`, `fork`, `clear` or `compact`; `manual` or `auto`; `system` for a prompt that no person typed. */
  trigger?: string;
  agentType?: string;
  /** The tool or skill. */
  toolName?: string;
  toolUseId?: string;
  matchId?: string;
  model?: string;
  contextWindow?: number;
  /** The prompt, the final answer, the notification or the subagent's task. */
  message?: string;
  /** What is kept for SQL only. */
  detail?: ActivityDetail;
}

export interface ActivityDetail {
  toolInput?: unknown;
  toolResult?: string;
  notificationType?: string;
  cwd?: string;
  transcriptPath?: string;
  conversationId?: string;
  permissionMode?: string;
  /** Every other field of the payload. */
  metadata?: Record<string, unknown>;
}

/** A reading of one rate limit. */
export interface QuotaEvent extends InSession {
  kind: "quota";
  limitName: string;
  usedPercent: number;
  windowMinutes?: number;
  resetsAt?: number;
}

/** A session's totals so far, as the store has counted them. */
export interface UsageEvent extends Omit<InSession, "agentId">, TokenCounts {
  kind: "usage";
  /** The input size of the latest main-thread request, which was made at `ts`. */
  contextTokens: number;
  contextWindow?: number;
  model?: string;
}

/** What a project's most recent stored session did, for the next one to start from. `ts` is when it ended. */
export interface RecapEvent extends Omit<InSession, "agentId"> {
  kind: "recap";
  project: Project;
  title?: string;
  lastAnswer?: string;
  /** Most recent first. */
  editedFiles: string[];
}

export interface InProject {
  ts: number;
  project: Project;
}

/** A change that a sensor saw in a checkout. */
export interface ChangeEvent extends InProject {
  kind: "change";
  changeType: "file_modified" | "file_added" | "file_deleted" | "git_commit" | "git_branch_switch";
  /** Absolute. */
  filePath?: string;
  gitSha?: string;
  /** A commit's subject, or the branch switched to. */
  gitMessage?: string;
  /** Who made it. A sensor says `unknown`; perception, which knows the tool calls, settles it. */
  attribution: "agent" | "human" | "unknown";
  agentSource?: AgentSource;
  sessionId?: string;
}

/** A step of a command run under `tma1 build`. A watcher completes once for each rebuild. */
export interface BuildEvent extends InProject {
  kind: "build";
  runId: string;
  /** Orders the events of one run. */
  position: number;
  eventType: "started" | "output" | "completed";
  tag: string;
  command: string;
  /** True while the process goes on after `completed`. */
  watching?: boolean;
  severity: "info" | "warning" | "error";
  stream?: "stdout" | "stderr" | "exit";
  message?: string;
  /** Absolute. */
  filePath?: string;
  lineNo?: number;
  exitCode?: number;
  durationMs?: number;
}

/** What kind of project a checkout holds. */
export interface ProfileEvent extends InProject {
  kind: "profile";
  language?: string;
  buildSystem?: string;
  testFramework?: string;
  buildCommand?: string;
  testCommand?: string;
  frameworks: string[];
  keyFiles: string[];
  topLevelDirs: string[];
}

/** Something that a rule wants the agent to know. */
export interface Finding {
  /** The rule. */
  kind: string;
  /** Tells one cause from another within a rule, such as the command or the file. */
  subject: string;
  severity: "low" | "medium" | "high";
  evidence: string;
  suggestion: string;
  relatedFiles: string[];
}

/** The moments at which an agent can be told something. */
export type Channel = "session_start" | "user_prompt_submit" | "post_tool_use" | "stop_block";

/** What tma1 told an agent. On `stop_block` it kept the turn from ending. */
export interface AdviceEvent extends InSession {
  kind: "advice";
  channel: Channel;
  text: string;
  findings: Finding[];
  /** The tool call after which it was said. */
  toolUseId?: string;
  /** A mark of each section of the context block that the text holds, to tell later what has changed. */
  sections?: Record<string, string>;
}

/** A match of a pattern that a careful user would want to look at. It is no verdict. */
export interface Signal {
  category: "command" | "fetch" | "injection" | "secret";
  /** The pattern, the host or the kind of secret. */
  label: string;
  severity: Finding["severity"];
  excerpt: string;
}

/** A signal in a tool call, or else in a message. It is derived from other events, after the adapter has run. */
export interface SignalEvent extends InSession, Signal {
  kind: "signal";
  toolUseId?: string;
  messageId?: string;
}

export type Event =
  | SessionEvent
  | TraceEvent
  | CallEvent
  | MessageEvent
  | ToolEvent
  | ActivityEvent
  | QuotaEvent
  | UsageEvent
  | RecapEvent
  | ChangeEvent
  | BuildEvent
  | ProfileEvent
  | AdviceEvent
  | SignalEvent;

export type EventOf<Kind extends Event["kind"]> = Extract<Event, { kind: Kind }>;

/** A hook whose reply reaches the model. */
export interface Opening extends InSession {
  channel: Channel;
  toolUseId?: string;
  /** True when a Stop hook has already blocked this turn. */
  alreadyBlocked?: boolean;
}
