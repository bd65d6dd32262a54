import assert from "node:assert/strict";
import { join } from "node:path";
import { copilotCli } from "./support/copilot_cli.ts";
import { Workstation } from "./support/workstation.ts";

Deno.test("Copilot CLI, whose hooks fail closed, is denied no tool while tma1 is half-installed", async () => {
  await using station = await Workstation.with(copilotCli);
  await station.stop();
  const script = join(station.dataDir, "hooks", "tma1-hook.sh");
  const whole = Deno.readTextFileSync(script);
  const accidents = {
    "cut short": () => Deno.writeTextFileSync(script, whole.slice(0, whole.indexOf("post() {") + 20)),
    "not executable": () => Deno.chmodSync(script, 0o600),
    "deleted": () => Deno.removeSync(script),
  };
  for (const [name, happen] of Object.entries(accidents)) {
    happen();
    const { requests } = await station.turn(copilotCli, [{ shell: "echo ran-$((6 * 7))" }]);
    assert.match(requests[1], /ran-42/, `with the script ${name}`);
  }
});
