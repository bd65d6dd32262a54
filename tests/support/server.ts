import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const MAIN = fileURLToPath(new URL("../../main.ts", import.meta.url));

type Variables = Record<string, string>;

const denoDir = Deno.env.get("DENO_DIR") ??
  JSON.parse(new TextDecoder().decode(
    new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout,
  )).denoDir;

/** Polls until `check` gives something truthy, and returns that. */
export async function eventually<T>(check: () => T | Promise<T>, what = String(check), timeoutMs = 60_000) {
  const deadline = Date.now() + timeoutMs;
  while (true) {
    const result = await check();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}`);
    await sleep(20);
  }
}

export function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

/**
 * A user's machine: a throw-away home, a port, and the real tma1 as a child process with a cleared environment.
 * `await using tma1 = new Tma1()` gives one with no server running; `await Tma1.start()` one with.
 */
export class Tma1 {
  home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "tma1-test-" }));
  dataDir = join(this.home, ".tma1");
  port = freePort();
  url = `http://127.0.0.1:${this.port}`;
  /** What the server has printed. */
  output = "";
  /** What runs tma1: the sources, unless `TEST_TMA1` names a built one, such as `bin/tma1`. */
  command = Deno.env.has("TEST_TMA1") ? [resolve(Deno.env.get("TEST_TMA1")!)] : [Deno.execPath(), "run", "-A", MAIN];
  env: Variables;
  process?: Deno.ChildProcess;
  #printed?: Promise<unknown>;

  constructor(env: Variables = {}) {
    this.env = {
      HOME: this.home,
      PATH: Deno.env.get("PATH")!,
      DENO_DIR: denoDir,
      DENO_NO_UPDATE_CHECK: "1",
      NO_COLOR: "1",
      TMA1_PORT: String(this.port),
      ...env,
    };
  }

  static async start(env: Variables = {}) {
    const tma1 = new Tma1(env);
    await tma1.start();
    return tma1;
  }

  /** Starts a subcommand. */
  spawn(args: string[], { env = {}, ...options }: Deno.CommandOptions = {}) {
    return new Deno.Command(this.command[0]!, {
      args: [...this.command.slice(1), ...args],
      cwd: this.home,
      clearEnv: true,
      env: { ...this.env, ...env },
      stdin: "null",
      stdout: "piped",
      stderr: "piped",
      ...options,
    }).spawn();
  }

  /** Runs a subcommand to its end. */
  async run(args: string[], options: Deno.CommandOptions = {}) {
    const { code, stdout, stderr } = await this.spawn(args, options).output();
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }

  /** @returns what the command printed. It must succeed. */
  async succeed(...args: string[]) {
    const { code, stdout, stderr } = await this.run(args);
    assert.equal(code, 0, stderr);
    return stdout;
  }

  /** Starts the server, and waits until it answers. */
  async start(args: string[] = []) {
    this.process = this.spawn(["serve", ...args]);
    let exited = false;
    this.#printed = Promise.all([this.process.stdout, this.process.stderr].map(async (stream) => {
      for await (const text of stream.pipeThrough(new TextDecoderStream())) this.output += text;
    })).then(() => exited = true);
    await eventually(async () => {
      if (exited) throw new Error(`The server exited:\n${this.output}`);
      return (await this.status().catch(() => undefined))?.transcripts;
    }, "the server to start");
  }

  async stop(signal: Deno.Signal = "SIGTERM") {
    const { process } = this;
    if (!process) return;
    this.process = undefined;
    try {
      process.kill(signal);
    } catch {
      // It has already exited.
    }
    await this.#printed;
    return await process.status;
  }

  async restart(signal: Deno.Signal = "SIGTERM") {
    await this.stop(signal);
    await this.start();
  }

  async status() {
    return await (await fetch(`${this.url}/status`)).json();
  }

  /** Waits until everything sent or written so far can be queried. */
  async settled() {
    await eventually(async () => {
      if ((await this.status()).pending > 0) return false;
      // The news of a file just written may still be on its way.
      await sleep(30);
      return (await this.status()).pending === 0;
    }, "nothing to be pending").catch((error) => {
      throw new Error(`${error.message}\n${this.output}`);
    });
  }

  /** What /api/query answers now, without waiting for anything to settle. The query must succeed. */
  async records(sql: string) {
    const response = await fetch(`${this.url}/api/query`, { method: "POST", body: JSON.stringify({ sql }) });
    const body = await response.json();
    if (!response.ok) throw new Error(body.error);
    return body.output[0].records;
  }

  /** The rows of a query as objects, once everything has settled. */
  async query(sql: string) {
    await this.settled();
    const { schema, rows } = await this.records(sql);
    return rows.map((row: unknown[]) =>
      Object.fromEntries(row.map((cell, at) => [schema.column_schemas[at].name, cell]))
    );
  }

  /** @param rows A table, with or without a `WHERE`. */
  async count(rows: string): Promise<number> {
    return (await this.query(`SELECT count(*) AS n FROM ${rows}`))[0].n;
  }

  /** Posts a hook, and returns the reply's text. */
  async hook(payload: unknown, query: Variables = {}) {
    const response = await fetch(`${this.url}/api/hooks?${new URLSearchParams(query)}`, {
      method: "POST",
      body: typeof payload === "string" ? payload : JSON.stringify(payload),
    });
    if (response.status !== 200) throw new Error(`A hook was answered with ${response.status}`);
    return await response.text();
  }

  /** Posts an OTLP export: bytes as protobuf, an object as JSON. */
  async otlp(signal: string, body: Uint8Array<ArrayBuffer> | object, headers: Variables = {}) {
    const binary = body instanceof Uint8Array;
    const response = await fetch(`${this.url}/v1/${signal}`, {
      method: "POST",
      headers: { "content-type": binary ? "application/x-protobuf" : "application/json", ...headers },
      body: binary ? body as BodyInit : JSON.stringify(body),
    });
    return { status: response.status, headers: response.headers, text: await response.text() };
  }

  /** Writes a file below the home folder, and returns its path. */
  write(relativePath: string, content: string | Uint8Array, options: Deno.WriteFileOptions = {}) {
    const path = join(this.home, relativePath);
    mkdirSync(dirname(path), { recursive: true });
    Deno.writeFileSync(path, typeof content === "string" ? new TextEncoder().encode(content) : content, options);
    return path;
  }

  async [Symbol.asyncDispose]() {
    await this.stop("SIGKILL");
    await Deno.remove(this.home, { recursive: true });
  }
}
