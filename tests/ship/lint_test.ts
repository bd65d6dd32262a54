import { succeed, which } from "./support/programs.ts";

Deno.test("ShellCheck accepts every shell script that ships", async () => {
  await succeed([which("shellcheck"), "install.sh", "bin/tma1", "adapters/wiring/tma1-hook.sh"]);
});

Deno.test("actionlint accepts the release workflow", async () => {
  await succeed([which("actionlint"), ".github/workflows/release.yml"]);
});
