import { resolve } from "node:path";
import type { Event } from "../../perception/events.ts";
import { Perception } from "../../perception/mod.ts";
import { replay } from "../../perception/replay.ts";
import { UserError } from "../../shared/errors.ts";
import { loadSettings } from "../../shared/settings.ts";
import { type Command, parseFlags } from "../command.ts";
import { print, printJson } from "../output/print.ts";
import { terminalText } from "../output/terminal_text.ts";
import { findTranscripts } from "../replay/find_transcripts.ts";
import { readTranscript } from "../replay/read_transcript.ts";
import { replayReport, reportText } from "../replay/replay_report.ts";

const flags = {
  warnings: { type: "boolean", help: "Leave out the blocks that hold no warning" },
  "context-window": { type: "string", value: "TOKENS", help: "The model's window, where the transcript names none" },
  json: { type: "boolean", help: "Print one JSON object" },
} as const;

export default {
  usage: "[flags] <transcript or session id>...",
  description: "Prints what tma1 would have told the agent in a recorded session, and when.\n" +
    "It needs no server and stores nothing. Several sessions are played side by side.",
  flags,
  examples: [
    "tma1 replay b2f5d22a",
    "tma1 replay --warnings --context-window 200000 ~/.claude/projects/*shop/*.jsonl",
    "TMA1_DISABLED_RULES=tool_loop tma1 replay --json rollout.jsonl",
  ],

  async run(args: string[]): Promise<void> {
    const { values, positionals } = parseFlags(args, flags, Infinity);
    if (positionals.length === 0) throw new UserError("Name a transcript file, or a session's id or its start.");
    const window = values["context-window"];
    if (window !== undefined && !/^[1-9]\d*$/.test(window)) {
      throw new UserError(`--context-window must be a number of tokens, but it is "${window}".`);
    }
    const perception = new Perception(loadSettings());
    const events = await eventsOf(new Set(positionals.flatMap(findTranscripts).map((path) => resolve(path))));
    const advice = replay(events, perception, window === undefined ? undefined : Number(window));
    const report = replayReport(events, advice.filter(({ findings }) => !values.warnings || findings.length > 0));
    await (values.json ? printJson(report) : print(terminalText(reportText(report))));
  },
} satisfies Command;

async function eventsOf(paths: Set<string>): Promise<Event[]> {
  const events: Event[][] = [];
  for (const path of paths) {
    const transcript = await readTranscript(path);
    if (!transcript) console.error("%s", `${path} holds no session of Claude Code, Codex or Copilot CLI.`);
    else events.push(transcript.events);
    if (transcript?.brokenLines) console.error("%s", `${path}: skipped broken lines: ${transcript.brokenLines}`);
  }
  if (events.length === 0) throw new UserError("There is nothing to replay.");
  return events.flat();
}
