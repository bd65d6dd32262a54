import { writeClaudeCodeSession } from "./claude_code.ts";
import { writeCodexSession } from "./codex.ts";
import { Random } from "./random.ts";
import { Texts } from "./texts.ts";
import type { Totals } from "./work.ts";

const DAY_MS = 24 * 60 * 60_000;
const DAYS = 180;
const MAX_FILE_CHARS = 200e6;
/** A session lasts about this long for each character of its transcript, or less. */
const MS_PER_CHAR = 2;
const RARE_TERM = "xylophonic";
const RARE_SESSIONS = 3;

/** The truth about a generated history. */
export interface Facts {
  bytes: number;
  sessions: number;
  totals: Totals;
  /** The folders that the sessions ran in, busiest first. They do not exist. */
  projects: string[];
  largestSessionId: string;
  /** A word that only the first prompts of `rareSessionIds` hold. */
  rareTerm: string;
  rareSessionIds: string[];
}

/**
 * Writes about `bytes` of Claude Code and Codex transcripts below `home`, from the half year before `endsAt`.
 * A fifth of it is in files of up to 200 MB.
 */
export function generateHistory(home: string, bytes: number, seed: number, endsAt: number): Facts {
  const random = new Random(seed);
  const texts = new Texts(random, bytes);
  const projects = Array.from({ length: 25 }, (_, index) => `/home/dev/${texts.word()}-${index}`);
  const branches = ["main", ...Array.from({ length: 30 }, () => `feature/${texts.word()}`)];
  const totals = { calls: 0, inputTokens: 0, cacheReadTokens: 0, cacheCreationTokens: 0, outputTokens: 0 };
  const sessionIds: string[] = [];
  const hugeFiles = Math.ceil(bytes / 5 / MAX_FILE_CHARS);

  let written = 0;
  while (written < bytes || sessionIds.length < hugeFiles + RARE_SESSIONS) {
    const huge = sessionIds.length < hugeFiles;
    const chars = huge ? bytes / 5 / hugeFiles : random.size(120_000, Math.min(bytes / 20, 10e6));
    // Recent days are busier.
    const startedAt = Math.floor(endsAt - chars * MS_PER_CHAR - 600_000 - random.fraction() ** 1.5 * DAYS * DAY_MS);
    const remark = !huge && sessionIds.length < hugeFiles + RARE_SESSIONS ? ` ${RARE_TERM}` : "";
    const place = { home, cwd: random.pickCommon(projects), branch: random.pickCommon(branches) };
    const write = huge || random.chance(0.7) ? writeClaudeCodeSession : writeCodexSession;
    const session = write({ ...place, startedAt, chars, remark, random, texts, totals });
    sessionIds.push(session.sessionId);
    written += session.chars;
  }
  return {
    bytes: bytesIn(home),
    sessions: sessionIds.length,
    totals,
    projects,
    largestSessionId: sessionIds[0]!,
    rareTerm: RARE_TERM,
    rareSessionIds: sessionIds.slice(hugeFiles, hugeFiles + RARE_SESSIONS),
  };
}

export function bytesIn(folder: string): number {
  return Deno.readDirSync(folder)[Symbol.iterator]().reduce((sum, { name, isDirectory }) => {
    const path = `${folder}/${name}`;
    return sum + (isDirectory ? bytesIn(path) : Deno.statSync(path).size);
  }, 0);
}
