import { attempt } from "../../shared/attempt.ts";

interface Process {
  pid: number;
  parent: number;
}

/** Passes the signals that end a process on to `child` and everything below it, until disposed. */
export function forwardSignals(child: Deno.ChildProcess): Disposable {
  let interrupts = 0;
  const forward = (signal: Deno.Signal): void => {
    // The command shares our process group, so Ctrl-C has reached it already, and a second one makes many tools abort.
    const typed = ["SIGINT", "SIGQUIT"].includes(signal) && Deno.stdin.isTerminal() && interrupts++ === 0;
    if (typed || Deno.build.os === "windows") return;
    for (const pid of treeOf(child.pid)) {
      try {
        Deno.kill(pid, signal);
      } catch {
        // It has ended, or belongs to another user.
      }
    }
  };
  const signals: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
  const listeners = signals.map((signal) => [signal, () => forward(signal)] as const);
  for (const listener of listeners) Deno.addSignalListener(...listener);
  return { [Symbol.dispose]: () => listeners.forEach((listener) => Deno.removeSignalListener(...listener)) };
}

function treeOf(root: number): Set<number> {
  const children = Map.groupBy(Deno.build.os === "linux" ? fromProc() : fromPs(), ({ parent }) => parent);
  const tree = new Set([root]);
  for (const pid of tree) for (const child of children.get(pid) ?? []) tree.add(child.pid);
  return tree;
}

/** Small Linux images have no `ps`. */
function fromProc(): Process[] {
  return [...Deno.readDirSync("/proc")].filter(({ name }) => /^\d+$/.test(name)).flatMap(({ name }) => {
    const stat = attempt(() => Deno.readTextFileSync(`/proc/${name}/stat`));
    return stat ? { pid: Number(name), parent: Number(stat.slice(stat.lastIndexOf(")")).split(" ")[2]) } : [];
  });
}

function fromPs(): Process[] {
  const { stdout } = new Deno.Command("/bin/ps", { args: ["-A", "-o", "pid=", "-o", "ppid="] }).outputSync();
  const rows = new TextDecoder().decode(stdout).matchAll(/(\d+) +(\d+)/g);
  return [...rows].map(([, pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}
