/** Linux's limits on a process, set without privileges. */
import { execFileSync } from "node:child_process";
import { Tma1 } from "../../support/server.ts";

/** A machine on which a write past `limitFiles` fails, as on a full disk, and file modes bind root too. */
export function limitedMachine(limits: string[] = [], env: Record<string, string> = {}) {
  const tma1 = new Tma1(env);
  const unprivileged = Deno.uid() === 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] : [];
  const noSignal = ["env", "--block-signal=XFSZ"];
  tma1.command = [...noSignal, "prlimit", ...limits, ...unprivileged, ...tma1.command];
  return tma1;
}

export function limitFiles({ process }: Tma1, bytes: number | "unlimited") {
  execFileSync("prlimit", ["--pid", String(process!.pid), `--fsize=${bytes}:`]);
}
