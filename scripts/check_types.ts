// Type-checks every source file, also those that only a worker or a dynamic import reaches. Tests are left out.
import { globSync } from "node:fs";

const sources = globSync("**/*.{ts,tsx}", {
  exclude: ["**/node_modules", "dist", "tests", "proto/gen", "**/*_test.{ts,tsx}"],
});
const { code } = await new Deno.Command(Deno.execPath(), { args: ["check", "--quiet", ...sources] }).spawn().status;
Deno.exit(code);
