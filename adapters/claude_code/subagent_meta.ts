import { readFileSync, statSync } from "node:fs";
import * as v from "valibot";

const MAX_BYTES = 64 << 10;
const Meta = v.object({ agentType: v.string() });

/** A subagent's type, from the `.meta.json` beside its transcript. Older versions write none. */
export function subagentType(transcriptPath: string): string | undefined {
  const path = transcriptPath.replace(/\.jsonl$/, ".meta.json");
  try {
    const info = statSync(path);
    if (!info.isFile() || info.size > MAX_BYTES) return undefined;
    return v.parse(Meta, JSON.parse(readFileSync(path, "utf8"))).agentType;
  } catch {
    return undefined;
  }
}
