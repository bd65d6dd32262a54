import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { eventually, Tma1 } from "../../support/server.ts";
import type { AgentCli } from "./agent_cli.ts";
import { runTurn, type Turn, type TurnOptions } from "./run_turn.ts";

/** `npm test` fails in the project until a file named `fixed` exists. */
const PROJECT = {
  "package.json": JSON.stringify({ name: "shop", scripts: { test: "node check.cjs" } }),
  "check.cjs": 'if (!require("fs").existsSync("fixed")) throw new Error("the cart total is off by " + 7);\n',
  ".npmrc": "update-notifier=false\n",
};

/** A machine with a git project, agents wired by a real `tma1 install`, and the server running. */
export class Workstation extends Tma1 {
  readonly project = join(this.home, "shop");

  static async with(...agents: AgentCli[]) {
    const station = new Workstation();
    for (const [name, text] of Object.entries(PROJECT)) station.write(`shop/${name}`, text);
    station.git("init", "-b", "main");
    station.git("add", "-A");
    station.git("commit", "-m", "Start the shop");
    await station.install(agents);
    await station.start();
    await station.settled();
    return station;
  }

  async install(agents: AgentCli[], ...flags: string[]) {
    const { code, stderr } = await this.run([
      "install",
      "--adapter",
      agents.map(({ adapter }) => adapter).join(),
      ...flags,
    ]);
    assert.equal(code, 0, stderr);
  }

  git(...args: string[]) {
    return execFileSync("git", ["-c", "user.name=tma1", "-c", "user.email=tma1@example.com", ...args], {
      cwd: this.project,
      env: this.env,
      encoding: "utf8",
      stdio: "pipe",
    });
  }

  /** Runs one turn in the project. Several may run at once. */
  turn(agent: AgentCli, steps: TurnOptions["steps"], options: Partial<TurnOptions> = {}) {
    return runTurn(agent, { home: this.home, cwd: this.project, steps, ...options });
  }

  /** Asserts that the store comes to hold each call that was served to an agent in these turns, once, and no other. */
  async assertCounted({ agentSource }: AgentCli, ...turns: Turn[]) {
    const served = turns.flatMap((turn) => turn.served).map(({ id: _, ...call }) => JSON.stringify(call)).sort();
    const stored = async () => {
      const rows = await this.query(`
        SELECT model, input_tokens AS "inputTokens", cache_read_tokens AS "cacheReadTokens",
          cache_creation_tokens AS "cacheCreationTokens", output_tokens AS "outputTokens"
        FROM tma1_llm_calls WHERE agent_source = '${agentSource}'`);
      return rows.map((row) => JSON.stringify(row)).sort();
    };
    // The conversation comes only from the transcript, so by then every source has been heard.
    await eventually(
      async () => {
        const sql = `SELECT 1 FROM tma1_messages WHERE message_type = 'assistant'`;
        return (await this.query(sql)).length > 0 && String(await stored()) === String(served);
      },
      "the calls",
      30_000,
    ).catch(() => {});
    assert.deepEqual(await stored(), served);
  }
}
