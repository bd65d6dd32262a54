import { Sparkles } from "lucide-preact";
import type { VNode } from "preact";
import type { Reviewer } from "../../../proto/gen/tma1/v1/prompts_pb.ts";
import { labelOf } from "../../kit/label_of.ts";
import { href } from "../../state/route.ts";
import type { Action } from "../../state/use_action.ts";
import { PROVIDER_NAMES } from "../settings/providers.ts";
import { t } from "./strings.ts";

interface AskProps {
  label: string;
  /** How many prompts it sends. */
  count: number;
  reviewer?: Reviewer;
  action: Action<void, unknown>;
}

/** The only way that a prompt leaves the machine. It says where to. */
export function AskButton({ label, count, reviewer, action: { run, busy, error } }: AskProps): VNode | null {
  if (!reviewer) return null;
  if (!reviewer.available) {
    return (
      <div class="row">
        <a class="button" href={href(["settings"])}>{t.addKey}</a>
      </div>
    );
  }
  const sends = t.sends({ count, provider: labelOf(PROVIDER_NAMES, reviewer.provider), model: reviewer.model });
  return (
    <div class="row">
      <button type="button" class="button" aria-disabled={busy} onClick={() => busy || run()}>
        <Sparkles aria-hidden /> {label}
      </button>
      <span role="status" class={error ? "bad" : "note"}>{error ?? (busy ? t.asking : sends)}</span>
    </div>
  );
}
