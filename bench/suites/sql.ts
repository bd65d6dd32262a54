import assert from "node:assert/strict";
import { exportOf, keyValues, nanos } from "../../tests/support/otlp_json.ts";
import { Tma1 } from "../../tests/support/server.ts";
import { type Figure, medianTime, ms, timed } from "../benchmark.ts";

const NAMES = 1_000_000;
const PER_EXPORT = 10_000;
const PER_SPAN = 100;

/** A user's SQL on an empty store, and after a sender has made up a new name for every attribute and metric. */
export default async function* (): AsyncGenerator<Figure> {
  await using tma1 = await Tma1.start();
  const rowsOf = async (sql: string): Promise<unknown[][]> => (await tma1.records(sql)).rows;
  const count = "SELECT count(*) FROM tma1_llm_calls";
  yield { what: "A small query, over HTTP", measured: ms(await medianTime(50, () => rowsOf(count))) };
  yield {
    what: "The same by tma1 query",
    measured: ms(await medianTime(5, () => tma1.run(["query", count]))),
  };

  for (let first = 0; first < NAMES; first += PER_EXPORT) {
    const metrics = Array.from({ length: PER_EXPORT }, (_, at) => (
      { name: `made.up${first + at}`, gauge: { dataPoints: [{ timeUnixNano: nanos(first / 1000), asInt: 7 }] } }
    ));
    const spans = Array.from({ length: PER_EXPORT / PER_SPAN }, (_, at) => spanWithKeysFrom(first + at * PER_SPAN));
    assert.equal((await tma1.otlp("metrics", exportOf("Metrics", "shop", metrics))).status, 200);
    assert.equal((await tma1.otlp("traces", exportOf("Spans", "shop", spans))).status, 200);
  }
  const questions = {
    "SHOW TABLES": "SHOW TABLES",
    "one metric": `SELECT sum(greptime_value) FROM made_up${NAMES - 1}`,
    "one attribute": `SELECT sum("span_attributes.key${NAMES - 1}") FROM opentelemetry_traces`,
    "SELECT * of 10 spans": "SELECT * FROM opentelemetry_traces LIMIT 10",
  };
  for (const [what, sql] of Object.entries(questions)) {
    const time = await timed(async () => assert.ok((await rowsOf(sql))[0]![0]));
    yield { what: `A million names: ${what}`, measured: ms(time), against: "under 2 s", met: time < 2000 };
  }
}

function spanWithKeysFrom(first: number): object {
  const attributes = Object.fromEntries(Array.from({ length: PER_SPAN }, (_, at) => [`key${first + at}`, 7]));
  const traceId = String(first + 1).padStart(32, "0");
  const time = nanos(first / 1000);
  return {
    traceId,
    spanId: traceId.slice(16),
    name: "step",
    startTimeUnixNano: time,
    endTimeUnixNano: time,
    attributes: keyValues(attributes),
  };
}
