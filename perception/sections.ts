import type { BuildStatus, Checkout } from "./checkout.ts";
import type { ChangeEvent } from "./events.ts";
import { wasStopped } from "./exit_codes.ts";
import { inline } from "./inline.ts";
import { normalPath, showPath, showPaths } from "./paths.ts";
import { type Recap, type Session, shortId } from "./session.ts";
import { ago, MINUTE, RECENT, SECOND } from "./time.ts";

/** A `key: value` line. One with no value is left out. */
export type Field = [key: string, value: string | number | false | undefined];

export interface Section {
  name: "project" | "session" | "previous" | "build" | "external" | "debug";
  fields: Field[];
  /** Differs only when the section has news. Counters and ages are not news, and an empty mark never is. */
  mark: string;
}

export function projectSection({ project }: Session, checkout?: Checkout): Section {
  const { language, buildSystem, testFramework, buildCommand, testCommand } = checkout?.profile ?? {};
  const stack = [language, buildSystem && `build=${buildSystem}`, testFramework && `test=${testFramework}`];
  const fields: Field[] = [
    ["project", project?.name],
    ["stack", stack.filter(Boolean).join(" · ")],
    ["commands", [buildCommand, testCommand].filter(Boolean).join(" · ")],
  ];
  return { name: "project", fields, mark: fields.map(([, value]) => value ?? "").join("") };
}

export function sessionSection(session: Session, now: number): Section {
  const { usage, focus, toolCallCount } = session;
  const root = session.project?.root;
  const minutes = Math.floor((now - session.startedAt) / MINUTE);
  const tools = [...session.toolCounts].sort(([, a], [, b]) => b - a).slice(0, 6);
  const input = usage && usage.inputTokens + usage.cacheReadTokens + usage.cacheCreationTokens;
  const fields: Field[] = [
    ["session", shortId(session.sessionId)],
    ["duration", minutes > 0 && `${minutes} min`],
    ["tool_calls", toolCallCount > 0 && toolCallCount],
    ["tokens", usage && `in=${input} out=${usage.outputTokens}`],
    ["current_focus", focus && showPath(focus, root)],
    ["tools", tools.map(([name, count]) => `${name}×${count}`).join(", ")],
    ["recent_files", showPaths(session.recentFiles.newestFirst().slice(0, 5), root, 5)],
  ];
  return { name: "session", fields, mark: focus ?? "" };
}

export function previousSection(recap: Recap, now: number): Section {
  const fields: Field[] = [
    ["previous_session", `${shortId(recap.sessionId)} (${recap.agentSource}, ${ago(recap.ts, now)})`],
    ["previous_task", recap.title && inline(recap.title, 160)],
    ["previous_files", showPaths(recap.editedFiles.map(normalPath), recap.project.root, 5)],
    ["previous_failing", recap.failing && inline(recap.failing, 80)],
    ["previous_answer", recap.lastAnswer],
  ];
  return { name: "previous", fields, mark: "" };
}

export function buildSection(checkout: Checkout | undefined, now: number): Section {
  const builds = checkout?.builds(now) ?? [];
  // A passing linter must not hide a compiler that is failing beside it.
  const build = builds.find(({ lastError }) => lastError && now - lastError.ts <= RECENT) ?? builds[0];
  if (!build) return { name: "build", fields: [], mark: "" };
  const { lastError, errorsInLast30Min } = build;
  const recovered = lastError && build.running && build.lastEventAt - lastError.ts > 10 * SECOND;
  const age = lastError && `${ago(lastError.ts, now)}${recovered ? ", may have recovered" : ""}`;
  const fields: Field[] = [
    ["build", buildState(build)],
    ["build_errors_30m", lastError && errorsInLast30Min > 0 && errorsInLast30Min],
    [`build_last_error (${age})`, lastError?.message],
  ];
  return { name: "build", fields, mark: `${buildState(build)} ${lastError?.message ?? ""}` };
}

function buildState({ tag, running, watching, lastExitCode = 0 }: BuildStatus): string {
  if (running) return `${tag} (running)`;
  if (wasStopped(lastExitCode)) return `${tag} (stopped)`;
  return `${lastExitCode === 0 ? "✅" : "❌"} ${tag} exit=${lastExitCode}${watching ? " (watching)" : ""}`;
}

export function externalSection(session: Session, checkout: Checkout | undefined, now: number): Section {
  const changes = (checkout?.changesSince(now - RECENT) ?? []).filter(({ attribution, sessionId }) =>
    attribution === "human" || (sessionId !== undefined && sessionId !== session.sessionId)
  );
  const filesBy = (author: ChangeEvent["attribution"]): string[] => [
    ...new Set(changes.flatMap(({ attribution, filePath }) => attribution === author && filePath ? filePath : [])),
  ];
  const show = (paths: string[]): string => showPaths(paths.map(normalPath), session.project?.root);
  const human = filesBy("human");
  const git = changes.find((change) => change.filePath === undefined);
  const fields: Field[] = [
    ["external_human_changes", human.length > 0 && human.length],
    ["external_files", show(human)],
    ["external_agent_files", show(filesBy("agent"))],
    ["external_git", git && [git.changeType, git.gitMessage].filter(Boolean).join(" — ")],
  ];
  return { name: "external", fields, mark: changes[0] ? `${changes[0].ts} ${changes[0].filePath ?? ""}` : "" };
}
