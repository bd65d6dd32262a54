import assert from "node:assert/strict";
import type { AgentCli, Served } from "./agent_cli.ts";
import { ScriptedApi, type Step } from "./scripted_api.ts";

const TURN_TIMEOUT_MS = 240_000;

export interface TurnOptions {
  home: string;
  cwd: string;
  steps: Step[];
  prompt?: string;
  /** Changes the agent's usual arguments. */
  args?(usual: string[]): string[];
}

export interface Turn {
  requests: string[];
  served: Served[];
  stdout: string;
  stderr: string;
}

/** Runs one turn of a real agent CLI against a scripted model, in a cleared environment. It must exit 0. */
export async function runTurn(agent: AgentCli, options: TurnOptions): Promise<Turn> {
  await using api = new ScriptedApi(agent, options.steps);
  const { args, env } = agent.launch(options.prompt ?? "Fix the failing test.", api.url);
  const output = await new Deno.Command(agent.program, {
    args: options.args?.(args) ?? args,
    cwd: options.cwd,
    clearEnv: true,
    env: {
      HOME: options.home,
      PATH: Deno.env.get("PATH")!,
      SHELL: "/bin/bash",
      // Whatever else the CLI would fetch is refused by the scripted API, and never leaves the machine.
      HTTP_PROXY: api.url,
      HTTPS_PROXY: api.url,
      NO_PROXY: "127.0.0.1,localhost",
      ...env,
    },
    stdin: "null",
    signal: AbortSignal.timeout(TURN_TIMEOUT_MS),
  }).output();
  const [stdout, stderr] = [output.stdout, output.stderr].map((bytes) => new TextDecoder().decode(bytes));
  assert.equal(output.code, 0, `${agent.adapter} failed:\n${stderr}\n${stdout.slice(-4000)}`);
  return { requests: api.requests, served: api.served, stdout, stderr };
}
