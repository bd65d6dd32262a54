import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { hookCommand, hookScriptEdit } from "../../adapters/wiring/hook_script.ts";
import { ScratchFolder } from "../support/scratch_folder.ts";
import { freePort } from "../support/server.ts";

const PATH = Deno.env.get("PATH")!;
const AWKWARD = " é 日本 🙂 \x7f \\n \\\\ %s $(id) `id` \"' * \r\n\t";
const SILENCE = { code: 0, stdout: "", stderr: "" };

/** A way to run the script. `prepare` returns the PATH to run it with. */
interface Setting {
  os?: "windows";
  rewrite?(script: string): string;
  prepare?(folder: ScratchFolder): string;
}

/** Makes a PATH of just these programs, some under another name. */
function provide(folder: ScratchFolder, programs: Record<string, string>) {
  for (const [name, program] of Object.entries(programs)) {
    const shim = `#!/bin/sh\nunset BASH_ENV\nPATH='${PATH}' exec ${program} "$@"\n`;
    Deno.writeTextFileSync(folder.path(name), shim, { mode: 0o700 });
  }
  return folder.root;
}

const SETTINGS: Record<string, Setting> = {
  "bash": {},
  "bash without curl": { prepare: (folder) => provide(folder, { cat: "cat" }) },
  "bash on its 3.2 path": {
    rewrite: (script) => script.replace(">= 401", ">= 9999").replace("\n", "\nBASH_COMPAT=32\n"),
  },
};
if (PATH.split(delimiter).some((folder) => existsSync(join(folder, "pwsh")))) {
  SETTINGS.PowerShell = {
    os: "windows",
    prepare: (folder) => provide(folder, { powershell: "pwsh" }),
  };
}

/** The script in a data folder with an awkward name, run as an agent runs it. */
class InstalledHook extends ScratchFolder {
  readonly script: string;
  readonly #command: string;
  readonly #path: string;

  constructor({ os, rewrite = (script) => script, prepare }: Setting, port: number) {
    super();
    const settings = { dataDir: this.path(os ? "it's a dir" : `it's a "dir" $HOME \`id\``), host: "127.0.0.1", port };
    const edit = hookScriptEdit(settings, os);
    Deno.mkdirSync(join(settings.dataDir, "hooks"), { recursive: true });
    Deno.writeTextFileSync(edit.path, rewrite(edit.apply("", {})), { mode: edit.mode });
    this.script = edit.path;
    this.#command = hookCommand(settings, ["copilot_cli", "agentStop"], os);
    this.#path = prepare?.(this) ?? PATH;
    this.write({ "noisy.sh": "echo noise" });
  }

  async run(payload: string) {
    const child = spawn("/bin/sh", ["-c", this.#command], {
      timeout: 60_000,
      env: {
        PATH: this.#path,
        HOME: this.root,
        LANG: "C.UTF-8",
        BASH_ENV: this.path("noisy.sh"),
        http_proxy: `http://127.0.0.1:${freePort()}`,
        POWERSHELL_TELEMETRY_OPTOUT: "1",
        POWERSHELL_UPDATECHECK: "Off",
      },
    });
    child.stdin.on("error", () => {}).end(payload);
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { code, stdout, stderr };
  }
}

async function rawServer(respond: (socket: Socket) => void) {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on("error", () => {}));
    respond(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: server.address().port,
    [Symbol.dispose]() {
      for (const socket of sockets) socket.destroy();
      server.close();
    },
  };
}

const answer = (response: string) => (socket: Socket) => socket.once("data", () => socket.end(response));

const BAD_SERVERS: Record<string, (socket: Socket) => void> = {
  "never reads or answers": (socket) => socket.pause(),
  "hangs up": (socket) => socket.destroy(),
  "answers 500": answer("HTTP/1.1 500 Oops\r\nContent-Length: 4\r\n\r\noops"),
  "sends half a body": answer("HTTP/1.1 200 OK\r\nContent-Length: 40\r\n\r\nhalf"),
  "sends half the headers": answer("HTTP/1.1 200 OK\r\nContent-Le"),
  "speaks another protocol": answer("SSH-2.0\r\n"),
  "stalls in the body": (socket) => socket.resume().write("HTTP/1.1 200 OK\r\nContent-Length: 40\r\n\r\nhalf"),
  "trickles for ever": (socket) => {
    socket.resume().write("HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n");
    const timer = setInterval(() => socket.write("x"), 100);
    socket.on("close", () => clearInterval(timer));
  },
};

for (const [name, setting] of Object.entries(SETTINGS)) {
  Deno.test(`${name}: a payload of any size and its reply pass byte for byte`, async () => {
    const reply = `-n ${AWKWARD}\r\n\r\nContent-Length: 1\n\n`;
    const received = [];
    await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
      received.push({ url: request.url, body: Buffer.from(await request.arrayBuffer()) });
      return new Response(reply);
    });
    using hook = new InstalledHook(setting, server.addr.port);
    // A character lies across each size at which the script changes its way of reading.
    const payloads = ["", AWKWARD, ...[4095, 32767].map((size) => `${"x".repeat(size)}🙂\n\n`), "x".repeat(32768)];
    for (const payload of [...payloads, AWKWARD.repeat(12_000)]) {
      assert.deepEqual(await hook.run(payload), { code: 0, stdout: reply, stderr: "" });
      const { url, body } = received.pop();
      assert.equal(url, `http://127.0.0.1:${server.addr.port}/api/hooks?source=copilot_cli&event=agentStop`);
      assert.ok(body.equals(Buffer.from(payload)), `a payload of ${payload.length} characters changed`);
    }
  });

  Deno.test(`${name}: it succeeds in silence whatever is wrong with the server`, async () => {
    const large = "x".repeat(8_000_000);
    await Promise.all(
      Object.entries(BAD_SERVERS).map(async ([fault, respond]) => {
        using server = await rawServer(respond);
        using hook = new InstalledHook(setting, server.port);
        for (const result of await Promise.all([hook.run("{}"), hook.run(large)])) {
          assert.deepEqual(result, SILENCE, fault);
        }
      }),
    );
    using hook = new InstalledHook(setting, freePort());
    assert.deepEqual(await hook.run("{}"), SILENCE);
  });

  Deno.test(`${name}: the command succeeds in silence with the script damaged or gone`, async () => {
    using hook = new InstalledHook(setting, freePort());
    Deno.writeTextFileSync(hook.script, "if (( {");
    assert.deepEqual(await hook.run("{}"), SILENCE);
    Deno.removeSync(hook.script);
    assert.deepEqual(await hook.run("{}"), SILENCE);
  });
}
