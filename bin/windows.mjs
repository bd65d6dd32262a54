#!/usr/bin/env node
// The launcher on Windows, which has no `sh`. npm's `preinstall` script puts it in the place of `tma1`.
import process from "node:process";
import { fileURLToPath } from "node:url";
import { packagedDeno, runDeno } from "./deno.mjs";

// Ctrl+C reaches Deno too, which needs time to close the store.
process.on("SIGINT", () => {});
const main = fileURLToPath(new URL("../dist/app/main.js", import.meta.url));
runDeno(packagedDeno(), ["run", "-A", "--no-config", "--node-modules-dir=manual", main, ...process.argv.slice(2)]);
