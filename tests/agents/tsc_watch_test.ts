import assert from "node:assert/strict";
import { join } from "node:path";
import { ShopSession } from "../support/shop_session.ts";

const FILES = {
  "tsconfig.json": JSON.stringify({ compilerOptions: { noEmit: true, types: [], lib: ["es5"] } }),
  "src/cart.ts": "export const total: number = 1;\n",
};

for (const compiler of ["typescript", "typescript5"]) {
  Deno.test(`a real tsc --watch that fails and recovers shows in the next context (${compiler})`, async () => {
    await using session = await ShopSession.start(FILES);
    await session.hook("SessionStart", { source: "startup" });
    const tsc = join(import.meta.dirname!, "node_modules", compiler, "bin", "tsc");
    // With colours, as from a terminal.
    const watcher = session.tma1.spawn(["build", "--watch", "--", tsc, "--watch"], {
      cwd: session.root,
      env: { NO_COLOR: "" },
    });
    const printed = watcher.output();
    try {
      await session.told(/build: ✅ tsc exit=0 \(watching\)/);

      await session.edit("src/cart.ts", '\nexport const total: number = "one";\n');
      const failing = await session.told(/build: ❌ tsc exit=1 \(watching\)/);
      assert.match(failing, /build_last_error \(\d+s ago\): src\/cart\.ts.*error TS2322/);
      assert.match(failing, /build_broken_after_my_edit — .*Fix src\/cart\.ts:2 /);

      await session.edit("src/cart.ts", "export const total: number = 2;\n");
      assert.doesNotMatch(await session.told(/build: ✅ tsc exit=0 \(watching\)/), /error|anomalies/);
      assert.doesNotMatch(await session.hook("SessionStart", { source: "compact" }), /error|anomalies/);
    } finally {
      watcher.kill("SIGINT");
      await printed;
    }
    assert.match(new TextDecoder().decode((await printed).stdout), /TS2322[^]*Found 0 errors/);
  });
}
