import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { Finder } from "../../server/transcripts/finder.ts";
import { UserError } from "../../shared/errors.ts";
import { MIN_ID_PREFIX } from "../../shared/session_id.ts";

/** The files of the transcript at a path, or of the session with an id, its subagents' included. */
export function findTranscripts(name: string): string[] {
  if (!existsSync(name)) return filesOfSession(name);
  if (statSync(name).isDirectory()) throw new UserError(`${name} is a folder. Name the transcripts in it.`);
  const subagents = join(name.replace(/\.jsonl$/, ""), "subagents");
  const below = existsSync(subagents) ? readdirSync(subagents, { recursive: true, encoding: "utf8" }) : [];
  return [name, ...below.filter((path) => path.endsWith(".jsonl")).map((path) => join(subagents, path))];
}

/** Every agent names a session's files or their folder after its id. */
function filesOfSession(name: string): string[] {
  const prefix = name.replace(/^.*:/, "");
  if (!/^[\w-]+$/.test(prefix)) throw new UserError(`There is no file ${name}.`);
  if (prefix.length < MIN_ID_PREFIX) {
    throw new UserError(`Give at least ${MIN_ID_PREFIX} characters of a session's id.`);
  }

  const idInPath = new RegExp(String.raw`(?:[\\/]|T\d\d-\d\d-\d\d-)(${prefix}[\w-]*)`);
  const sessions = new Map<string, string[]>();
  new Finder(({ path }) => {
    const id = idInPath.exec(path)?.[1];
    if (id !== undefined) sessions.getOrInsert(id, []).push(path);
  }).findRoots({ watch: false });

  const [files, ...others] = sessions.has(prefix) ? [sessions.get(prefix)] : sessions.values();
  if (!files) throw new UserError(`"${name}" is neither a file nor a session whose transcript is on this machine.`);
  if (others.length > 0) throw new UserError(`"${name}" may mean any of: ${[...sessions.keys()].sort().join(", ")}.`);
  return files;
}
