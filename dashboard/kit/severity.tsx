import type { VNode } from "preact";
import { labelOf } from "./label_of.ts";
import { Badge } from "./marks.tsx";
import { severities } from "./severity_strings.ts";

export function Severity({ level }: { level: string }): VNode {
  const tone = level === "high" ? "bad" : level === "medium" ? "warn" : "neutral";
  return <Badge tone={tone}>{labelOf(severities, level)}</Badge>;
}
