import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Tma1 } from "./server.ts";

/** A machine with some files in its home folder and no agent on its PATH, on which tma1 is installed and uninstalled. */
export class InstallHome extends Tma1 {
  constructor(files: Record<string, string> = {}) {
    super({ PATH: "" });
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  /** @returns the command's error message. It must fail, and change nothing. */
  async refuse(...args: string[]) {
    const before = this.snapshot();
    const { code, stderr } = await this.run(args);
    assert.equal(code, 1);
    assert.match(stderr, /^tma1 \w+: [^\n]+\n$/);
    assert.deepEqual(this.snapshot(), before);
    return stderr;
  }

  path(name: string) {
    return join(this.home, name);
  }

  read(name: string) {
    return Deno.readTextFileSync(this.path(name));
  }

  json(name: string) {
    return JSON.parse(this.read(name));
  }

  /** Every file, folder and link, with its mode and its text or target. */
  snapshot() {
    return Object.fromEntries(
      readdirSync(this.home, { recursive: true, encoding: "utf8" }).map((name) => {
        const { mode, isFile, isSymlink } = Deno.lstatSync(this.path(name));
        const content = isFile ? this.read(name) : isSymlink ? Deno.readLinkSync(this.path(name)) : "";
        return [name, `${mode?.toString(8)} ${content}`];
      }),
    );
  }
}
