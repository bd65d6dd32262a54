import { ScratchFolder } from "../../tests/support/scratch_folder.ts";
import { eventually } from "../../tests/support/server.ts";
import { FolderWatcher } from "./folder_watcher.ts";

Deno.test("a write just before the watched folders change is still told", async () => {
  using scratch = new ScratchFolder();
  scratch.write({ "src/a.ts": "", "lib/b.ts": "" });
  const [src, lib] = ["src", "lib"].map((name) => ({ path: scratch.path(name), identity: name }));
  const told = new Set();
  const watcher = new FolderWatcher({ recursive: false, onPath: (path) => told.add(path), onOverflow() {} });
  try {
    watcher.watch([src]);
    scratch.write({ "src/a.ts": "edited" });
    // Long enough for the event to be waiting, with no turn of the event loop to take it.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
    watcher.watch([src, lib]);
    await eventually(() => told.has(scratch.path("src/a.ts")), "the write", 10_000);
  } finally {
    watcher.close();
  }
});
