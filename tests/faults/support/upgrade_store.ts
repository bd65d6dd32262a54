/** Takes the store in the folder that is named through two made-up format versions. Each shows if it is applied twice. */
import { DuckDbEngine } from "../../../store/duckdb/engine.ts";
import { FORMAT_VERSION, migrate } from "../../../store/migrations.ts";
import { raw } from "../../../store/sql.ts";

const released = Array.from({ length: FORMAT_VERSION }, () => ({ description: "Released" }));
const steps = [
  ["ALTER TABLE store.tma1_sessions ADD COLUMN added TEXT", "UPDATE tma1_message_blocks SET content = content || '!'"],
  [
    "UPDATE tma1_counted_calls SET output_tokens = output_tokens + 1",
    "UPDATE tma1_otlp_spans SET attributes = attributes || ' '",
  ],
].map((statements, index) => ({
  description: `Step ${index}`,
  async upgrade(writer) {
    for (const statement of statements) await writer.query(raw(statement));
  },
}));

console.log("begun");
const engine = await DuckDbEngine.open(Deno.args[0]);
await migrate(engine, [...released, ...steps]);
await engine.close();
