import { DatabaseSync } from "node:sqlite";
import { zstdDecompressSync } from "node:zlib";
import { parseJson } from "../../shared/parse_json.ts";
import type { TranscriptChunk } from "../adapter.ts";
import { entryFormat } from "./entries.ts";
import type { SessionState } from "./messages.ts";
import { sessionIdOf } from "./paths.ts";

const CHUNK_BYTES = 1 << 20;
const MAX_ROW_BYTES = 64 << 20;
const LOCK_WAIT_MS = 200;
/** Leaves room between two rows for the blocks of a message. */
const POSITIONS_PER_ROW = 1000;

interface Row {
  rowid: number;
  session_id: string;
  seq: number;
  created_at: number;
  event_json: string | null;
  /** Older schemas have no such column. */
  event_zstd?: Uint8Array | null;
}

const decoder = new TextDecoder();

/**
 * Reads the rows added since `cursor`, which names the last one read. SQLite may reuse or renumber row ids, so if that
 * row is no longer the same, all are read again. Only `transcript_events` is touched: the file also holds credentials.
 */
export async function* readDatabase(path: string, cursor?: string): AsyncGenerator<TranscriptChunk> {
  const database = new DatabaseSync(path, { readOnly: true });
  try {
    database.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}`);
    const rows = (where: string, value: string | number): IteratorObject<Row> =>
      Iterator.from(database.prepare(`SELECT rowid, * FROM transcript_events WHERE ${where}`).iterate(value)) as never;

    let after = Number.parseInt(cursor ?? "0");
    if (rows("rowid = ?", after).map(cursorAt).toArray()[0] !== cursor) after = 0;
    for (;;) {
      // No statement stays open while a chunk is stored, which would keep OpenClaw from trimming its log.
      const chunk = readChunk(rows("rowid > ? ORDER BY rowid", after), (ownId) => {
        const state = { sessionId: sessionIdOf(path, ownId), path };
        for (const header of rows("session_id = ? AND seq = 0", ownId)) readRow(header, state, emptyChunk());
        return state;
      });
      if (chunk.cursor === "") return;
      yield { ...chunk, first: after === 0 };
      after = Number.parseInt(chunk.cursor);
    }
  } finally {
    database.close();
  }
}

function readChunk(rows: Iterable<Row>, openSession: (ownId: string) => SessionState): TranscriptChunk {
  const chunk = emptyChunk();
  const sessions = new Map<string, SessionState>();
  for (const row of rows) {
    readRow(row, sessions.getOrInsertComputed(row.session_id, openSession), chunk);
    chunk.cursor = cursorAt(row);
    if (chunk.bytes >= CHUNK_BYTES) break;
  }
  return chunk;
}

function readRow(row: Row, state: SessionState, chunk: TranscriptChunk): void {
  try {
    const json = row.event_json ??
      decoder.decode(zstdDecompressSync(row.event_zstd!, { maxOutputLength: MAX_ROW_BYTES }));
    chunk.bytes += json.length;
    const events = entryFormat.parse(parseJson(json), state, row.seq * POSITIONS_PER_ROW);
    if (events) chunk.events.push(...events);
    else chunk.unknown++;
  } catch {
    chunk.broken++;
  }
}

function emptyChunk(): TranscriptChunk {
  return { events: [], cursor: "", first: false, bytes: 0, broken: 0, unknown: 0 };
}

function cursorAt({ rowid, session_id, seq, created_at }: Row): string {
  return [rowid, session_id, seq, created_at].join(" ");
}
