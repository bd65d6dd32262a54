import { lockHolder } from "../../server/lock.ts";
import { InstallHome } from "./install_home.ts";
import { onPath } from "./on_path.ts";
import { eventually } from "./server.ts";

/** Runs the unit as systemd would: with nothing but the variables and the command that its file gives. */
const SYSTEMCTL = String.raw`#!/bin/sh
echo "$*" >>"$HOME/systemctl.calls"
unit=$HOME/.config/systemd/user/tma1-server.service
pid=$HOME/systemctl.pid
case $2 in
  start)
    variables=$(sed -n 's/^Environment=//p' "$unit" | tr '\n' ' ')
    eval "env -i HOME=\"\$HOME\" DENO_DIR=\"\$DENO_DIR\" $variables $(sed -n 's/^ExecStart=//p' "$unit") >/dev/null 2>&1 &"
    echo $! >"$pid"
    ;;
  stop)
    [ -f "$pid" ] || exit 5
    kill "$(cat "$pid")"
    while ps -o stat= -p "$(cat "$pid")" | grep -qv Z; do sleep 0.05; done
    rm "$pid"
    ;;
esac
exit 0
`;

/** All else that is on the PATH. So no agent is, and neither Deno nor Node. */
const TOOLS = [
  ...["sh", "env", "cat", "sed", "tr", "grep", "ps", "sleep", "rm", "rmdir", "mv", "cp", "ln", "mkdir", "mktemp"],
  ...["head", "cut", "date", "dirname", "uname", "tar", "gzip", "curl", "sha256sum", "shasum", "git"],
];

const REFUSING = "#!/bin/sh\nexit 1\n";

/**
 * A machine with stand-ins first on its PATH, so that no test reaches a real service manager. Without `systemd`, they
 * answer as in a container.
 */
export class ServiceHome extends InstallHome {
  constructor({ systemd = false } = {}) {
    super();
    this.write("stand-ins/systemctl", systemd ? SYSTEMCTL : REFUSING, { mode: 0o755 });
    this.write("stand-ins/launchctl", REFUSING, { mode: 0o755 });
    for (const tool of TOOLS) {
      const path = onPath(tool);
      if (path) Deno.symlinkSync(path, this.path(`stand-ins/${tool}`));
    }
    this.env.PATH = this.path("stand-ins");
  }

  /** The process of the server that has the data folder. */
  get serverPid() {
    return lockHolder(this.dataDir)?.pid;
  }

  override async [Symbol.asyncDispose]() {
    if (this.serverPid) Deno.kill(this.serverPid, "SIGKILL");
    await eventually(() => !this.serverPid);
    await super[Symbol.asyncDispose]();
  }
}
