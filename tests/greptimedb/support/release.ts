import { createHash } from "node:crypto";
import { join } from "node:path";

const STEM = `greptime-${Deno.build.os}-${Deno.build.arch === "aarch64" ? "arm64" : "amd64"}-v1.1.4`;

/** A `greptime` that tells its version as the real one does, and otherwise runs `command`. */
export function greptimeScript(command: string, version = "1.1.4") {
  return `#!/bin/sh
[ "$1" = --version ] && printf 'GreptimeDB \\nbranch: \\ncommit: 0\\nclean: true\\nversion: ${version}\\n' && exit
${command}\n`;
}

/** A server of one release, laid out as GitHub's. `files` can be changed. */
export function serveRelease(script: string) {
  const folder = Deno.makeTempDirSync();
  Deno.mkdirSync(join(folder, STEM));
  Deno.writeTextFileSync(join(folder, STEM, "greptime"), script, { mode: 0o755 });
  const archive = new Deno.Command("tar", { args: ["-cz", STEM], cwd: folder }).outputSync().stdout;
  Deno.removeSync(folder, { recursive: true });

  const files: Record<string, BodyInit | undefined> = {
    "tar.gz": archive,
    "sha256sum": `${createHash("sha256").update(archive).digest("hex")}\n`,
  };
  const asked: string[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    asked.push(request.url);
    const body = files[new URL(request.url).pathname.replace(`/v1.1.4/${STEM}.`, "")];
    return new Response(body, { status: body ? 200 : 404 });
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, files, asked, [Symbol.asyncDispose]: () => server.shutdown() };
}
