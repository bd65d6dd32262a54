/** Every stored table. A change to a released one needs a step in `migrations.ts`. */
import { Table } from "./table.ts";

const inSession = { ts: "time", agentSource: "text", sessionId: "text", agentId: "text?", host: "text" } as const;
const inProject = { ts: "time", project: "text", projectKey: "text", root: "text", host: "text" } as const;

const call = {
  ...inSession,
  callId: "text",
  model: "text?",
  provider: "text?",
  serviceTier: "text?",
  inputTokens: "integer?",
  cacheReadTokens: "integer?",
  cacheCreationTokens: "integer?",
  cacheCreation1hTokens: "integer?",
  outputTokens: "integer?",
  reasoningTokens: "integer?",
  durationMs: "integer?",
  ttftMs: "integer?",
  error: "text?",
  gitBranch: "text?",
  contextWindow: "integer?",
  purpose: "text?",
} as const;

/** Each source's account of a call, as it came. */
export const callReports = new Table("tma1_call_reports", ["reportId"], {
  ...call,
  reportId: "text",
  origin: "text",
  aliasId: "text?",
  scope: "text?",
  standIn: "integer?",
  coversFrom: "time?",
  coversTo: "time?",
  traceId: "text?",
  spanId: "text?",
});

/** One row for each model call, derived from the reports. */
export const countedCalls = new Table("tma1_counted_calls", ["callId", "agentSource"], {
  ...call,
  costUsd: "float?",
  cacheSavedUsd: "float?",
});

/** Names the prices at which all of a machine's calls stand. There is no row while they differ. */
export const pricesApplied = new Table("tma1_prices_applied", ["host"], { ts: "time", host: "text", stamp: "text" });

/** `ts` is when the session began. `placedAt` and `titledAt` say how early its place and title were seen. */
export const sessions = new Table("tma1_sessions", ["sessionId"], {
  ts: "time",
  agentSource: "text",
  sessionId: "text",
  host: "text",
  endedAt: "time",
  cwd: "text?",
  project: "text?",
  projectKey: "text?",
  root: "text?",
  placedAt: "time?",
  title: "text?",
  titledAt: "time?",
  gitBranch: "text?",
  branchedAt: "time?",
  forkedFrom: "text?",
});

/** The session of each trace that names one. */
export const traceSessions = new Table("tma1_trace_sessions", ["traceId"], {
  ts: "time",
  traceId: "text",
  sessionId: "text",
});

export const messageBlocks = new Table("tma1_message_blocks", ["sessionId", "messageId"], {
  ...inSession,
  messageId: "text",
  position: "integer",
  messageType: "text",
  author: "text",
  content: "longText",
  model: "text?",
  toolName: "text?",
  toolUseId: "text?",
  inherited: "boolean",
});

/** One row for each tool call, merged from every source. `ts` is its start, and `paths` a JSON array. */
export const toolCalls = new Table("tma1_tool_calls", ["toolKey"], {
  ...inSession,
  toolKey: "text",
  origin: "text",
  toolUseId: "text",
  matchId: "text?",
  toolName: "text?",
  action: "text?",
  filePath: "text?",
  paths: "text?",
  command: "text?",
  outcome: "text?",
  exitCode: "integer?",
  endedAt: "time?",
  durationMs: "integer?",
  errorSummary: "text?",
});

/** The start of each prompt that a person typed. */
export const typedPrompts = new Table("tma1_typed_prompts", ["messageId", "sessionId"], {
  ...inSession,
  messageId: "text",
  content: "text",
});

export const securitySignals = new Table("tma1_security_signals", ["signalId", "sessionId"], {
  ...inSession,
  signalId: "text",
  category: "text",
  label: "text",
  severity: "text",
  excerpt: "text",
  toolUseId: "text?",
  messageId: "text?",
});

/** Every hook, and the lifecycle events of transcripts. `toolInput` and `metadata` are JSON. */
export const activity = new Table("tma1_activity", ["sessionId", "eventId"], {
  ...inSession,
  eventId: "text",
  origin: "text",
  eventType: "text",
  trigger: "text?",
  agentType: "text?",
  toolName: "text?",
  toolUseId: "text?",
  matchId: "text?",
  message: "longText?",
  toolInput: "longText?",
  toolResult: "longText?",
  notificationType: "text?",
  cwd: "text?",
  transcriptPath: "text?",
  conversationId: "text?",
  permissionMode: "text?",
  metadata: "longText?",
});

export const quotaReadings = new Table("tma1_quota_readings", ["sessionId", "limitName"], {
  ...inSession,
  limitName: "text",
  usedPercent: "float",
  windowMinutes: "integer?",
  resetsAt: "time?",
});

/** Everything that tma1 told an agent. */
export const advice = new Table("tma1_advice", ["adviceId"], {
  ...inSession,
  adviceId: "text",
  channel: "text",
  text: "text",
  toolUseId: "text?",
});

/** Each finding in each piece of advice. `relatedFiles` is a JSON array. */
export const sentFindings = new Table("tma1_sent_findings", ["adviceId", "kind", "subject"], {
  ...inSession,
  adviceId: "text",
  channel: "text",
  kind: "text",
  subject: "text",
  severity: "text",
  evidence: "text",
  suggestion: "text",
  relatedFiles: "text",
});

export const buildEvents = new Table("tma1_build_events", ["eventId"], {
  ...inProject,
  eventId: "text",
  runId: "text",
  position: "integer",
  eventType: "text",
  tag: "text",
  command: "text",
  severity: "text",
  stream: "text?",
  message: "longText?",
  filePath: "text?",
  lineNo: "integer?",
  exitCode: "integer?",
  durationMs: "integer?",
});

export const externalChanges = new Table("tma1_external_changes", ["eventId"], {
  ...inProject,
  eventId: "text",
  changeType: "text",
  attribution: "text",
  agentSource: "text?",
  sessionId: "text?",
  filePath: "text?",
  gitSha: "text?",
  gitMessage: "text?",
});

/** The newest row of a checkout counts. The last three fields are JSON. */
export const projectState = new Table("tma1_project_state", ["root", "host"], {
  ...inProject,
  language: "text?",
  buildSystem: "text?",
  testFramework: "text?",
  buildCommand: "text?",
  testCommand: "text?",
  frameworks: "text",
  keyFiles: "text",
  moduleSummary: "text",
});

/** An LLM's review of a sample of prompts. `patterns` and `samplePrompts` are JSON. */
export const promptInsights = new Table("tma1_prompt_insights", ["insightId"], {
  ts: "time",
  insightId: "text",
  summary: "text",
  patterns: "text",
  topTip: "text",
  model: "text",
  sampleSize: "integer",
  totalPrompts: "integer",
  avgScore: "integer",
  samplePrompts: "longText",
  timeRange: "text",
});

/** Attributes, here and in the three tables below, are JSON. */
const emitted = {
  host: "text",
  serviceName: "text",
  resourceAttributes: "text",
  resourceSchemaUrl: "text",
  scopeName: "text",
  scopeVersion: "text",
  scopeAttributes: "text",
  scopeSchemaUrl: "text",
  attributes: "longText",
  /** The session or thread that the record names, in its sender's own spelling. */
  conversationId: "text?",
} as const;

export const otlpLogs = new Table("tma1_otlp_logs", ["recordId"], {
  ts: "nanos",
  ...emitted,
  recordId: "text",
  observedAt: "nanos",
  traceId: "text",
  spanId: "text",
  traceFlags: "integer",
  severityText: "text",
  severityNumber: "integer",
  eventName: "text",
  body: "longText",
});

export const otlpSpans = new Table("tma1_otlp_spans", ["traceId", "spanId"], {
  ts: "nanos",
  ...emitted,
  endedAt: "nanos",
  durationNano: "integer",
  traceId: "text",
  spanId: "text",
  parentSpanId: "text?",
  traceState: "text",
  spanName: "text",
  spanKind: "text",
  statusCode: "text",
  statusMessage: "text",
  spanEvents: "longText",
  spanLinks: "text",
});

export const otlpPoints = new Table("tma1_otlp_points", ["recordId"], {
  ts: "time",
  ...emitted,
  recordId: "text",
  startedAt: "time",
  metricName: "text",
  description: "text",
  unit: "text",
  metricType: "text",
  temporality: "text?",
  monotonic: "boolean",
  value: "float?",
  count: "float?",
  detail: "longText?",
});

/** How far each transcript has been read. `stamp` changes whenever the file does. */
export const transcripts = new Table("tma1_transcripts", ["path", "host"], {
  ts: "time",
  host: "text",
  agentSource: "text",
  path: "text",
  stamp: "text?",
  cursor: "text?",
  brokenLines: "integer",
  unknownLines: "integer",
});

/** The events that perception has folded lately, as JSON, to fold again after a restart. */
export const journal = new Table("tma1_journal", ["entryId"], {
  ts: "time",
  host: "text",
  entryId: "text",
  position: "integer",
  sessionId: "text?",
  event: "longText",
});

/** What must not be stored again. `mark` is a digest of its name; `data/tombstones.ts` has the kinds. */
export const forgotten = new Table("tma1_forgotten", ["mark", "kind"], {
  ts: "time",
  host: "text",
  kind: "text",
  mark: "text",
});

export const schemaVersion = new Table("tma1_schema_version", ["description"], {
  ts: "time",
  version: "integer",
  description: "text",
});

export const TABLES: readonly Table[] = [
  callReports,
  countedCalls,
  pricesApplied,
  sessions,
  traceSessions,
  messageBlocks,
  toolCalls,
  typedPrompts,
  securitySignals,
  activity,
  quotaReadings,
  advice,
  sentFindings,
  buildEvents,
  externalChanges,
  projectState,
  promptInsights,
  otlpLogs,
  otlpSpans,
  otlpPoints,
  transcripts,
  journal,
  forgotten,
  schemaVersion,
];
