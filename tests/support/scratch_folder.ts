import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";

/** A temporary folder, removed on disposal, in which a test lays out files and repositories. */
export class ScratchFolder {
  readonly root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "tma1-" }));

  path(name: string) {
    return join(this.root, name);
  }

  write(files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) {
      Deno.mkdirSync(dirname(this.path(name)), { recursive: true });
      Deno.writeTextFileSync(this.path(name), text);
    }
  }

  /** Runs git in `folder`, untouched by this machine's git settings. */
  git(folder: string, ...args: string[]) {
    const settings = ["user.name=tma1", "user.email=tma1@example.com", "protocol.file.allow=always"];
    return execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], {
      cwd: this.path(folder),
      env: { PATH: Deno.env.get("PATH"), HOME: this.root, GIT_CONFIG_NOSYSTEM: "1" },
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  }

  /** Makes `folder` a repository on `main`, with one commit of whatever it holds. */
  repository(folder: string) {
    Deno.mkdirSync(this.path(folder), { recursive: true });
    this.git(folder, "init", "-b", "main");
    this.git(folder, "add", "-A");
    this.git(folder, "commit", "--allow-empty", "-m", `Start ${folder}`);
    return this.path(folder);
  }

  [Symbol.dispose]() {
    Deno.removeSync(this.root, { recursive: true });
  }
}
