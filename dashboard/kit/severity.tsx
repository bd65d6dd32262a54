import type { VNode } from "preact";
import { labelOf } from "./label_of.ts";
import { Badge, type Tone } from "./marks.tsx";
import { severities } from "./severity_strings.ts";

export const SEVERITY_TONES: Record<string, Tone> = { high: "bad", medium: "warn" };

export function Severity({ level }: { level: string }): VNode {
  return <Badge tone={SEVERITY_TONES[level]}>{labelOf(severities, level)}</Badge>;
}
