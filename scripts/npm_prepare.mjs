// Builds the bundle when npm packs tma1 or installs it from git, on a machine that may have only Node.
import { runDeno } from "../bin/deno.mjs";

runDeno(["task", "--quiet", "bundle"]);
