import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import type { Tma1 } from "./server.ts";

const RECORDINGS = fileURLToPath(new URL("../fixtures/recordings", import.meta.url));

export type Source = "transcripts" | "otlp" | "hooks";
/** Hands tma1 one file, export or hook. */
export type Delivery = (tma1: Tma1) => unknown;

/** What a real agent or SDK wrote and sent in one scripted run, with the true totals. */
export class Recording {
  readonly folder: string;
  readonly agentSource: string;
  readonly expected;

  /** @param name such as `codex/resume-fork-subagent`. */
  constructor(readonly name: string) {
    this.folder = join(RECORDINGS, name);
    this.agentSource = name.split("/")[0]!.replace("-", "_");
    this.expected = JSON.parse(readFileSync(join(this.folder, "expected.json"), "utf8"));
  }

  static all() {
    return readdirSync(RECORDINGS, { recursive: true, encoding: "utf8" })
      .flatMap((path) => /^(.+)[\\/]expected\.json$/.exec(path)?.[1]?.replace("\\", "/") ?? [])
      .sort().map((name) => new Recording(name));
  }

  /** Every file below one of its folders. */
  files(folder: "home" | "otlp") {
    const root = join(this.folder, folder);
    const entries = existsSync(root) ? readdirSync(root, { recursive: true, withFileTypes: true }) : [];
    return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name)).sort();
  }

  /** The hooks in the order in which they fired, as if the agent's state were in `home`. */
  hooks(home: string): { payload: Record<string, unknown>; event?: string }[] {
    const path = join(this.folder, "hooks.jsonl");
    const lines = existsSync(path) ? readFileSync(path, "utf8").trim().split("\n") : [];
    const moved = `${JSON.stringify(home).slice(1, -1)}/.`;
    return lines.map((line) => JSON.parse(line.replaceAll("/home/dev/.", moved)));
  }

  deliveries(source: Source): Delivery[] {
    if (source === "transcripts") {
      const home = join(this.folder, "home");
      return this.files("home").map((path) => (tma1) => tma1.write(relative(home, path), readFileSync(path)));
    }
    if (source === "otlp") return this.files("otlp").map((path) => (tma1) => postExport(tma1, path));
    return this.hooks("").map((_, index) => (tma1) => {
      const { payload, event } = this.hooks(tma1.home)[index]!;
      return tma1.hook(payload, { source: this.agentSource, ...event && { event } });
    });
  }

  async deliver(tma1: Tma1, ...sources: Source[]) {
    for (const deliver of sources.flatMap((source) => this.deliveries(source))) await deliver(tma1);
  }
}

async function postExport(tma1: Tma1, path: string) {
  const [, signal, format, gzip] = /(\w+)\.(pb|json)(\.gz)?$/.exec(path)!;
  const { status, text } = await tma1.otlp(signal!, new Uint8Array(readFileSync(path)), {
    ...format === "json" && { "content-type": "application/json" },
    ...gzip && { "content-encoding": "gzip" },
  });
  if (status !== 200) throw new Error(`${path} was answered with ${status}: ${text}`);
}
