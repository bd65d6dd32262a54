import { type Standing, toFinding } from "./delivery.ts";
import type { AdviceEvent, Finding } from "./events.ts";
import { inline } from "./inline.ts";
import type { Section } from "./sections.ts";

const MAX_BLOCK = 2000;
const MAX_VALUE = 240;
const MAX_FINDING = 520;
const MAX_CAUSES = 4;
/** Findings come first, but leave room for the build and for what others changed. */
const MAX_FINDINGS = 1300;
/** When not everything fits, sections are kept in this order. */
const BY_WORTH: Section["name"][] = ["project", "build", "external", "previous", "session"];

/** The text, with those findings and sections that found room in it. Only they count as sent. */
export type Block = Pick<AdviceEvent, "text" | "findings" | "sections">;

export function contextBlock(sections: Section[], findings: Standing[], closing = ""): Block | undefined {
  const listed = listFindings(findings);
  const wrap = (kept: Section[]): string[] => [
    "<tma1-context>",
    ...sections.filter((section) => kept.includes(section)).flatMap(linesOf),
    ...listed.lines,
    ...closing ? [closing] : [],
    "</tma1-context>",
  ];
  const kept: Section[] = [];
  for (const section of sections.toSorted((a, b) => BY_WORTH.indexOf(a.name) - BY_WORTH.indexOf(b.name))) {
    if (linesOf(section).length > 0 && wrap([...kept, section]).join("\n").length <= MAX_BLOCK) kept.push(section);
  }
  if (kept.length === 0 && listed.findings.length === 0) return undefined;
  return {
    text: wrap(kept).join("\n"),
    findings: listed.findings,
    sections: Object.fromEntries(kept.map(({ name, mark }) => [name, mark])),
  };
}

function linesOf({ fields }: Section): string[] {
  return fields.flatMap(([key, value]) => value ? `${key}: ${inline(String(value), MAX_VALUE)}` : []);
}

/** One line for each cause, however many rules found it. */
function listFindings(findings: Standing[]): { lines: string[]; findings: Finding[] } {
  const causes = [...Map.groupBy(findings, ({ cause, subject }) => cause ?? subject).values()];
  const lines: string[] = [];
  for (const [lead, ...others] of causes.slice(0, MAX_CAUSES)) {
    if (!lead) continue;
    const suggestion = inline(lead.suggestion, MAX_FINDING / 2);
    const evidence = inline(lead.evidence, MAX_FINDING - suggestion.length).replace(/(?<![.!?…])$/, ".");
    const also = others.length > 0 ? ` (also: ${[...new Set(others.map((other) => other.kind))].join(", ")})` : "";
    const line = `  - [${lead.severity.toUpperCase()}] ${lead.kind} — ${evidence} ${suggestion}${also}`;
    if (lines.join("\n").length + line.length > MAX_FINDINGS) break;
    lines.push(line);
  }
  const more = causes.length > lines.length ? [`  ... +${causes.length - lines.length} more`] : [];
  return {
    lines: lines.length > 0 ? ["anomalies:", ...lines, ...more] : [],
    findings: causes.slice(0, lines.length).flat().map(toFinding),
  };
}
