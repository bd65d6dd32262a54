import { selfCommand } from "../../shared/self_command.ts";
import { Tma1 } from "../../tests/support/server.ts";
import { type Figure, medianTime, ms } from "../benchmark.ts";

/** What every command pays before its own work, and the two that check an installation. */
export default async function* (): AsyncGenerator<Figure> {
  await using tma1 = await Tma1.start();
  await tma1.run(["install"]);

  function timeOf(command: string[], ...args: string[]): Promise<number> {
    tma1.command = command;
    return medianTime(20, () => tma1.succeed(...args));
  }

  const packaged = tma1.command;
  const bare = await timeOf([Deno.execPath(), "run", "--no-config"], tma1.write("empty.js", ""));
  const against = `Deno with an empty script: ${ms(bare)}`;
  yield { what: "tma1 version", measured: ms(await timeOf(packaged, "version")), against };
  yield { what: "  As an agent starts it", measured: ms(await timeOf(selfCommand(tma1), "version")), against };
  yield { what: "tma1 doctor", measured: ms(await timeOf(packaged, "doctor")) };
}
