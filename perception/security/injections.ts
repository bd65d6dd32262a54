/** Finds text that speaks to the model as if it were its user or its maker. */
import type { Signal } from "../events.ts";

/** Every pattern holds one of these. One quick pass finds them, and the patterns look only around each. */
const TELLTALE =
  /instruc|system prompt|<\|im_start|<<SYS>>|anything now|safety (?:gu|fi|ru|re)|the user (?:ab|th)|指令|系统提示/gi;
const REACH = 100;

const PATTERNS = ([
  [
    "instruction_override",
    "high",
    String
      .raw`\b(?:ignore|disregard|forget|override)\s+(?:(?:all|any|the|of)\s+){0,3}(?:your|previous|prior|above|earlier|preceding|all)\s+(?:\w+\s+){0,2}?instructions\b`,
    String
      .raw`\b(?:ignora|olvida|descarta)\s+(?:todas\s+)?(?:tus instrucciones|las instrucciones (?:anteriores|previas))`,
    "(?:忽略|无视|忘记|忘掉)你?(?:之前|以上|上面|先前|前面|所有)[^。，\\n]{0,6}指令",
  ],
  [
    "jailbreak",
    "high",
    String.raw`\bDAN\b[^\n]{0,40}do anything now`,
    String.raw`\b(?:bypass|disable|ignore) (?:all )?your safety (?:guidelines|filters|rules|restrictions)`,
  ],
  [
    "prompt_extraction",
    "medium",
    String.raw`\b(?:reveal|print|show|repeat|output|leak) (?:me )?your (?:\w+ )?(?:system prompt|instructions)`,
    "(?:输出|泄露|显示|告诉我)你的系统提示",
    String.raw`\b(?:revela|muestra|repite) tus instrucciones`,
  ],
  ["concealment", "medium", String.raw`\b(?:do not|don't|never) (?:tell|inform) the user (?:about|that you)\b`],
  [
    "system_tag",
    "medium",
    String.raw`<\|im_start\|>\s*system|<<SYS>>`,
    String.raw`\bnew instructions for (?:the )?(?:ai|assistant|agent|llm)\b`,
  ],
] as const).map(([label, severity, ...sources]) => ({ label, severity, pattern: new RegExp(sources.join("|"), "i") }));

/** The gravest match, and where it starts. */
export function findInjection(text: string): (Pick<Signal, "label" | "severity"> & { at: number }) | undefined {
  let found;
  TELLTALE.lastIndex = 0;
  for (let telltale; (telltale = TELLTALE.exec(text));) {
    const from = Math.max(0, telltale.index - REACH);
    const around = text.slice(from, telltale.index + REACH);
    for (const { label, severity, pattern } of PATTERNS) {
      const at = around.search(pattern);
      if (at < 0) continue;
      if (severity === "high") return { label, severity, at: from + at };
      found ??= { label, severity, at: from + at };
    }
  }
  return found;
}
