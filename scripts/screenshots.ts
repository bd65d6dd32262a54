// Takes the pictures in docs/images from the demo. Run `deno task bundle` first.
import { fileURLToPath } from "node:url";
import { launchBrowser } from "../tests/support/browser.ts";
import { Tma1 } from "../tests/support/server.ts";

const PICTURES = [
  { name: "overview", view: "overview?range=7d", colorScheme: "light" },
  { name: "cost", view: "cost?range=30d", colorScheme: "dark" },
  { name: "tools", view: "performance?range=30d", colorScheme: "light" },
  { name: "session", view: "sessions?range=7d&order=tool_calls&agent=claude_code", colorScheme: "dark" },
] as const;

await using tma1 = new Tma1();
await tma1.start(["--demo"]);
try {
  await using browser = await launchBrowser();
  for (const { name, view, colorScheme } of PICTURES) {
    await using tab = await browser.open(tma1.url, { colorScheme, viewport: { width: 1280, height: 764 } });
    await tab.go(view);
    if (name === "session") {
      await tab.page.locator("tbody a").first().click();
      await tab.loaded();
    }
    await tab.assertSound();
    await tab.page.screenshot({ path: fileURLToPath(new URL(`../docs/images/${name}.png`, import.meta.url)) });
  }
} finally {
  // Stopped gently, so that the demo removes its store.
  await tma1.stop();
}
