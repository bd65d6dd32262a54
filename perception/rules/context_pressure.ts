import type { Detection, Rule, Scene } from "./rule.ts";

const SHARE_OF_WINDOW = 0.75;
const WITHOUT_WINDOW = 100_000;

/** The latest main-thread request filled most of the model's window. It is told once between compactions. */
export const contextPressure: Rule = {
  kind: "context_pressure",
  detect({ session, thread, contextPressureThreshold }: Scene): Detection[] {
    const { usage, compactedAt, startedAt, modelSince } = session;
    if (thread !== session.main || !usage || usage.ts <= compactedAt) return [];
    // After a resume or a switch, the window is not known until the hooks that follow a new request name it.
    if (usage.ts < modelSince) return [];
    const window = session.contextWindow ?? usage.contextWindow;
    const threshold = contextPressureThreshold ?? (window ? window * SHARE_OF_WINDOW : WITHOUT_WINDOW);
    if (usage.contextTokens < threshold) return [];
    const share = window ? `, ${Math.round(100 * usage.contextTokens / window)}% of the window` : "";
    const since = Math.max(compactedAt, startedAt);
    return [{
      subject: "context",
      severity: "medium",
      evidence: `Your context holds ${usage.contextTokens.toLocaleString("en")} tokens${share}`,
      suggestion:
        "Write down your decisions and remaining steps now, so that they survive a compaction, then carry on.",
      relatedFiles: [],
      since,
      at: since,
    }];
  },
};
