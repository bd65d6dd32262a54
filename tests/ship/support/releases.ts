import { globSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { copyBundle } from "../../../cli/copy_package.ts";
import { releaseArchive } from "../../../scripts/release_archive.ts";
import { VERSION } from "../../../shared/version.ts";
import { ScratchFolder } from "../../support/scratch_folder.ts";
import { ROOT } from "./programs.ts";

/**
 * A releases page on loopback. The executable cannot be built without Deno's download server, so each release is the
 * real bundle under another version number, with the checkout's libraries.
 */
export class Releases extends ScratchFolder {
  readonly #server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => this.#answer(request));
  readonly url = `http://127.0.0.1:${this.#server.addr.port}/releases`;
  #latest = "";

  constructor(private readonly archiveName: string, private readonly programName: string) {
    super();
  }

  /** @returns the archive's path. A release that does not `serve` does everything else. */
  publish(version: string, { serves = true } = {}) {
    const bundle = this.path(`builds/${version}/tma1-package`);
    copyBundle(bundle);
    Deno.symlinkSync(join(ROOT, "node_modules"), join(bundle, "node_modules"));
    for (const file of globSync(`${bundle}/dist/app/*.js`)) {
      let code = Deno.readTextFileSync(file).replace(`version:"${VERSION}"`, `version:"${version}"`);
      if (!serves) code = code.replace(/function startServer\(\w+\)\{/, '$&throw new Error("made to fail");');
      Deno.writeTextFileSync(file, code);
    }
    // The installer for Windows takes one file, so there the link leads out of the archive.
    const target = this.programName === "tma1" ? "tma1-package/bin/tma1" : join(bundle, "bin", "tma1");
    Deno.symlinkSync(target, this.path(`builds/${version}/${this.programName}`));

    this.#latest = version;
    mkdirSync(this.path(`download/v${version}`), { recursive: true });
    return releaseArchive(this.path(`builds/${version}`), this.path(`download/v${version}/${this.archiveName}`));
  }

  async #answer({ url }: Request) {
    const path = new URL(url).pathname.replace("/releases/", "");
    if (path.startsWith("latest/download/")) {
      return Response.redirect(`${this.url}/download/v${this.#latest}/${path.split("/").at(-1)}`);
    }
    return await Deno.readFile(this.path(path)).then(
      (bytes) => new Response(bytes),
      () => new Response("", { status: 404 }),
    );
  }

  async [Symbol.asyncDispose]() {
    await this.#server.shutdown();
    this[Symbol.dispose]();
  }
}
