import { fileURLToPath } from "node:url";

const MAIN = fileURLToPath(new URL("./datafusion/main.py", import.meta.url));

/** Apache DataFusion behind GreptimeDB's two ports. `TMA1_TEST_PYTHON` names a Python that has the package. */
export async function startDataFusion() {
  const python = Deno.env.get("TMA1_TEST_PYTHON") ?? "python3";
  const process = new Deno.Command(python, { args: ["-B", MAIN], stdin: "piped", stdout: "piped" }).spawn();
  let printed = "";
  for await (const text of process.stdout.pipeThrough(new TextDecoderStream())) {
    if ((printed += text).includes("\n")) break;
  }
  const [postgresPort, httpPort] = printed.trim().split(" ");
  if (!httpPort) throw new Error("DataFusion did not start. Set TMA1_TEST_PYTHON as docs/greptimedb.md says.");
  return {
    /** The variables of a tma1 that uses one of its databases. */
    env: (database: string) => ({
      TMA1_DATABASE_URL: `postgres://127.0.0.1:${postgresPort}/${database}`,
      TMA1_DATABASE_HTTP_URL: `http://127.0.0.1:${httpPort}`,
    }),
    async [Symbol.asyncDispose]() {
      await process.stdin.close();
      await process.status;
    },
  };
}
