import type { ChangeEvent, Project } from "../../perception/events.ts";
import { attempt } from "../../shared/attempt.ts";
import { log } from "../../shared/log.ts";
import { homeDir, isWithin } from "../../shared/paths.ts";
import { gitFoldersOf } from "../../shared/project/git.ts";
import { type FileChange, FileTree } from "./file_tree.ts";
import { GitSensor } from "./git_sensor.ts";
import { outerIgnoreFiles, outerRules } from "./ignore_rules.ts";

const MAX_ENTRIES = 500_000;
const MAX_ENTRIES_WITHOUT_GIT = 20_000;
const RULES_EVERY_MS = 5_000;
/** A flood of changes is cut off at `BURST`. What is allowed then grows back, so that a later edit is reported. */
const BURST = 1_000;
const REGAINED_PER_MS = 20 / 1_000;

export interface LiveCheckout {
  project: Project;
  /** When its first session appeared. What changed earlier is not reported. */
  since: number;
}

/** The files and the git history of one checkout. */
export class CheckoutSensor {
  /** Absent for a folder that is no project's, such as the home folder. */
  tree?: FileTree;
  readonly #realRoot: string;
  #git?: { sensor: GitSensor; ignoreFiles: string[] };
  #rulesReadAt = -Infinity;
  #allowance = { left: BURST, at: performance.now() };
  #warned = false;

  constructor(
    public checkout: LiveCheckout,
    private readonly dataDir: string,
    private readonly emit: (change: ChangeEvent) => void,
  ) {
    this.#realRoot = realPath(checkout.project.root);
  }

  /** Looks at what no watch covers: git's own files, and the ignore rules outside the checkout. */
  async poll(): Promise<void> {
    const { since } = this.checkout;
    const folders = this.#git ? undefined : await gitFoldersOf(this.#realRoot);
    if (folders) {
      this.#git = { sensor: new GitSensor(folders.own, since), ignoreFiles: await outerIgnoreFiles(folders) };
    }

    if (folders || performance.now() - this.#rulesReadAt >= RULES_EVERY_MS) {
      const isFirst = this.#rulesReadAt === -Infinity;
      const rules = await outerRules(this.#git?.ignoreFiles);
      this.#rulesReadAt = performance.now();
      if (isFirst) this.tree = this.#plant();
      this.tree?.setOuterRules(rules, isFirst ? since : Date.now());
    }
    if (this.tree?.isFull && !this.#warned) {
      this.#warned = true;
      log("warn", "This project has too many files, so the deepest are not watched", { root: this.#realRoot });
    }
    for (const change of await this.#git?.sensor.poll() ?? []) this.#report(change);
  }

  #plant(): FileTree | undefined {
    const [root, excluded] = [this.#realRoot, realPath(this.dataDir)];
    if (isWithin(root, realPath(homeDir(Deno.env.toObject()))) || root === excluded) return undefined;
    const maxEntries = this.#git ? MAX_ENTRIES : MAX_ENTRIES_WITHOUT_GIT;
    return new FileTree({ root, excluded, maxEntries, onChange: (change) => this.#reportFile(change) });
  }

  #reportFile({ path, ...change }: FileChange): void {
    const { left, at } = this.#allowance;
    const now = performance.now();
    this.#allowance = { left: Math.min(BURST, left + (now - at) * REGAINED_PER_MS), at: now };
    if (this.#allowance.left < 1) return;
    this.#allowance.left--;
    this.#report({ ...change, filePath: this.checkout.project.root + path.slice(this.#realRoot.length) });
  }

  #report(change: Omit<ChangeEvent, "kind" | "project" | "attribution">): void {
    this.emit({ ...change, kind: "change", project: this.checkout.project, attribution: "unknown" });
  }
}

function realPath(path: string): string {
  return attempt(() => Deno.realPathSync(path)) ?? path;
}
