/** `deno task bench [name…]` runs every file in `suites/`, or those named. A missed target shows as MISSED. */
import { cpus, totalmem } from "node:os";
import { fileURLToPath } from "node:url";
import type { Benchmark } from "./benchmark.ts";

// What is measured is what ships: the bundle, started by the npm package's launcher.
if (!Deno.env.has("TEST_TMA1")) Deno.env.set("TEST_TMA1", fileURLToPath(new URL("../bin/tma1", import.meta.url)));

const all = [...Deno.readDirSync(new URL("suites", import.meta.url))].map(({ name }) => name.replace(/\.ts$/, ""))
  .sort();
const unknown = Deno.args.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${all.join(", ")}.`);
  Deno.exit(1);
}

console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Deno ${Deno.version.deno}`,
);
for (const name of Deno.args.length > 0 ? Deno.args : all) {
  console.log(`\n${name}`);
  const benchmark: Benchmark = (await import(`./suites/${name}.ts`)).default;
  for await (const { what, measured, against = "", met } of benchmark()) {
    const verdict = met === undefined ? "" : met ? "met" : "MISSED";
    console.log("%s", `  ${what.padEnd(58)} ${measured.padEnd(22)} ${against.padEnd(40)} ${verdict}`.trimEnd());
  }
}
