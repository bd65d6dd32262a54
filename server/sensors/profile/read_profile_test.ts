import assert from "node:assert/strict";
import { ScratchFolder } from "../../../tests/support/scratch_folder.ts";
import { readProfile } from "./read_profile.ts";

async function profileOf(files: Record<string, string>) {
  using scratch = new ScratchFolder();
  scratch.write(files);
  return (await readProfile({ key: "k", name: "shop", root: scratch.root }))!;
}

const WEB = JSON.stringify({
  scripts: { build: "vite build", test: "vitest run" },
  dependencies: { react: "19", "react-icons": "5", "@angular/core": "20" },
  devDependencies: { typescript: "5", jest: "30", vitest: "4" },
});

const STACKS: [files: Record<string, string>, stack: string][] = [
  [
    { "package.json": `\ufeff${WEB}\r\n`, "pnpm-lock.yaml": "" },
    "typescript|pnpm|vitest|pnpm run build|pnpm run test|angular,react",
  ],
  [{ "package.json": "{ broken" }, "javascript|npm||||"],
  [
    { "package.json": '{"scripts":{"test":"node --test"},"dependencies":3}' },
    "javascript|npm|node:test||npm run test|",
  ],
  [{ "deno.jsonc": '// x\n{"tasks":{"test":"deno test -A"}}' }, "typescript|deno|deno test||deno task test|"],
  [
    { "go.mod": "module a.test/echo\nrequire a.test/gin v1\nrequire a.test/chi v1 // indirect", "package.json": WEB },
    "go|go|go test|go build ./...|go test ./...|gin,angular,react",
  ],
  [
    { "Cargo.toml": '[dependencies]\r\naxum = "1"\r\n# rocket = "1"' },
    "rust|cargo|cargo test|cargo build|cargo test|axum",
  ],
  [
    { "pyproject.toml": 'dependencies = ["Django>=5", "pytest"]', "uv.lock": "" },
    "python|uv|pytest||uv run pytest|django",
  ],
  [
    { "pom.xml": "<groupId>org.springframework.boot</groupId><groupId>org.junit</groupId>" },
    "java|maven|junit|mvn package|mvn test|spring",
  ],
  [{ "Makefile": "test:\n\ttrue" }, "|make||make|make test|"],
  [{ "notes.txt": "" }, "|||||"],
];

Deno.test("the manifests give the language, the commands and the frameworks", async () => {
  for (const [files, stack] of STACKS) {
    const { language, buildSystem, testFramework, buildCommand, testCommand, frameworks } = await profileOf(files);
    assert.equal([language, buildSystem, testFramework, buildCommand, testCommand, frameworks].join("|"), stack);
  }
});

Deno.test("hidden and ignored folders are not listed", async () => {
  const folders = Object.fromEntries(
    ["src", "docs", "out", "node_modules", ".github"].map((name) => [`${name}/a`, ""]),
  );
  const { keyFiles, topLevelDirs } = await profileOf({
    ...folders,
    ".gitignore": "/out",
    "README.md": "",
    "go.mod": "",
  });
  assert.deepEqual([keyFiles, topLevelDirs], [["README.md", "go.mod"], ["docs", "src"]]);
});
