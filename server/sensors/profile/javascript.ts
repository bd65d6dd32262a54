import * as v from "valibot";
import type { Ecosystem, Stack, Top } from "./ecosystem.ts";

const Table = v.fallback(v.record(v.string(), v.unknown()), {});
const Manifest = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ dependencies: Table, devDependencies: Table, scripts: Table, packageManager: v.fallback(v.string(), "") }),
);

const FRAMEWORKS = [
  ...["next", "nuxt", "astro", "@sveltejs/kit", "@angular/core", "@nestjs/core", "react-native", "electron"],
  ...["react", "preact", "vue", "svelte", "solid-js", "express", "fastify", "hono", "koa", "vite", "tailwindcss"],
];
const TEST_FRAMEWORKS = ["vitest", "jest", "mocha", "ava", "@playwright/test", "cypress"];
const LOCK_FILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };
const DENO_CONFIGS = ["deno.json", "deno.jsonc"];

export const JAVASCRIPT: Ecosystem = {
  manifests: ["package.json", ...DENO_CONFIGS],
  describe(top: Top): Stack {
    const parsed = v.safeParse(Manifest, top.text("package.json"));
    const { dependencies, devDependencies, scripts, packageManager } = parsed.success ? parsed.output : {};
    const uses = (name: string): boolean => Boolean(dependencies?.[name] ?? devDependencies?.[name]);
    const frameworks = FRAMEWORKS.filter(uses).map(plainName);
    const locked = Object.entries(LOCK_FILES).find(([file]) => top.has(file))?.[1];
    if (!locked && DENO_CONFIGS.some(top.has)) return { ...denoStack(DENO_CONFIGS.map(top.text).join()), frameworks };

    const manager = packageManager?.match(/^(?:npm|pnpm|yarn|bun)\b/)?.[0] ?? locked ?? "npm";
    const test = String(scripts?.test ?? "");
    const builtIn = /\bnode .*--test\b/.test(test) ? "node:test" : test.match(/\bbun test\b/)?.[0];
    const library = TEST_FRAMEWORKS.filter(uses).map(plainName);
    return {
      language: top.has("tsconfig.json") || uses("typescript") ? "typescript" : "javascript",
      buildSystem: manager,
      testFramework: library.find((name) => test.includes(name)) ?? builtIn ?? library[0],
      buildCommand: scripts?.build ? `${manager} run build` : undefined,
      testCommand: test && !test.includes("no test specified") ? `${manager} run test` : undefined,
      frameworks,
    };
  },
};

function denoStack(config: string): Stack {
  const task = (name: string): string | undefined =>
    new RegExp(`"${name}"\\s*:\\s*(?:"|\\{\\s*"(?:command|description|dependencies)")`).test(config)
      ? `deno task ${name}`
      : undefined;
  const commands = { buildCommand: task("build"), testCommand: task("test") ?? "deno test" };
  return { language: "typescript", buildSystem: "deno", testFramework: "deno test", ...commands };
}

/** `@angular/core` is known as `angular`. */
function plainName(name: string): string {
  return name === "@sveltejs/kit" ? "sveltekit" : name.replace(/^@|\/.*/g, "");
}
