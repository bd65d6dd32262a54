import { Tma1 } from "../../tests/support/server.ts";
import { type Figure, median, ms, timed } from "../benchmark.ts";

/** From the start of the process until the store is open and answers. */
export default async function* (): AsyncGenerator<Figure> {
  const first = [];
  const later = [];
  for (let run = 0; run < 5; run++) {
    await using tma1 = new Tma1();
    first.push(await timed(() => tma1.start()));
    await tma1.stop();
    later.push(await timed(() => tma1.start()));
  }
  for (const [what, times] of [["Ready, first start", first], ["Ready, later start", later]] as const) {
    const time = median(times);
    yield { what, measured: ms(time), against: "under 1 s", met: time < 1000 };
  }
}
