/** What a prompt's own words show, in English, Chinese and Spanish. */

/** `\b` knows only ASCII letters, and Chinese has no spaces. */
function anyOf(words: string, chinese: string, start = "(?<![a-zá-úñ])"): RegExp {
  return new RegExp(`${start}(?:${words})(?![a-zá-úñ])|${start === "^" ? "^" : ""}(?:${chinese})`, "i");
}

const CUES = {
  path:
    /[\w-]\/[\w.-]+\/[\w.-]|[a-z_][\w-]\.(?:[jt]sx?|py|go|rs|java|kt|rb|php|cs|cpp|cc|[ch]|swift|sql|sh|md|json|ya?ml|toml|css|html|vue|proto|exs?)\b|(?:^|\s)@[\w./-]{3}|https?:\/\//i,
  identifier: /[a-z]{2}[A-Z][a-z]|[a-zA-Z\d]_[a-zA-Z]|\w\(\)|`[^`\n]+`/,
  exact: /["“「][^"”」\n]{3,80}["”」]|\d{2}|#\d|:\d|\b(?:line|línea) \d|第\s?\d+\s?行/i,
  symptom: anyOf(
    String
      .raw`\w{0,30}(?:error|exception)(?:s|es)?|fail(?:s|ed|ing)|panics?|crash(?:es|ed)?|throws?|returns|falla|devuelve|lanza|excepción`,
    "报错|错误|异常|失败|崩溃|返回",
  ),
  pasted: /```|^\s+at \S|Traceback|^\s*File "|\w(?:Error|Exception):|^error\b/m,
  expectation: anyOf(
    "should|expect(?:s|ed)?|must|so that|instead of|make sure|until|debe(?:n|ría|rían)?|esper(?:o|a|aba|ado)|para que|en (?:vez|lugar) de",
    "应该|应当|期望|预期|希望|而不是|确保|以便|必须",
  ),
  reason: anyOf(
    "because|when|after|since|without|keep|only|do not|don't|porque|cuando|después|sin|mantén|solo|sólo|no (?:cambies|toques)",
    "因为|由于|的时候|时[，,]|之后|不要|保持|只|不能",
  ),
};

/** The one that comes first in the prompt counts. */
const INTENTS = Object.entries({
  fix: anyOf(
    "fix|debug|repair|resolve|broken|arregla(?:r|lo)?|corrige|corregir|soluciona|depura",
    "修复|修一下|解决|调试|排查",
  ),
  add: anyOf(
    "add|create|implement|build|write|set up|añade|añadir|agrega|crea|crear|implementa|escribe",
    "添加|新增|增加|创建|实现|编写|加一个|写一个",
  ),
  refactor: anyOf(
    "refactor|rename|simplify|clean|extract|move|remove|refactoriza|renombra|simplifica|limpia|elimina",
    "重构|重命名|简化|清理|删除",
  ),
  change: anyOf(
    "change|update|make|improve|optimi[sz]e|speed up|cambia|actualiza|haz|mejora|optimiza",
    "修改|更新|改成|优化|调整",
  ),
  test: anyOf("test|run|verify|prueba|ejecuta|verifica", "测试|运行|验证"),
  review: anyOf("review|check|audit|look at|revisa|comprueba|audita", "审查|检查|评审|看看"),
  explain: anyOf("explain|why|how|what|where|explica|por qué|cómo|qué|dónde", "解释|为什么|怎么|如何|是什么"),
  ship: anyOf("commit|push|merge|deploy|release|ship|despliega|publica|sube", "提交|推送|合并|部署|发布"),
});

const ASSENT =
  "y|n|no|yes|yep|yeah|ok|okay|sure|please|thanks|thank you|continue|go on|go ahead|proceed|do it|lgtm|great|good|" +
  "sí|si|vale|gracias|por favor|continúa|continua|sigue|adelante|perfecto|好的?|是的?|对|嗯|行|可以|继续|谢谢|请|吧|\\d";
const BARE_REPLY = new RegExp(`^(?:(?:${ASSENT})[\\s\\p{P}]*){1,4}$`, "iu");
const SLASH_COMMAND = /^\/[\w:-]+(?:\s|$)|^<(?:command|bash)-/;
const CORRECTION = anyOf(
  "no(?=[,.!])|nope|wrong|not (?:that|like that|what)|that'?s (?:not|wrong)|try again|undo|revert|i (?:said|meant)|" +
    "(?:it |that )?(?:still|didn'?t work|doesn'?t work)|así no|eso no|no (?:es eso|funciona)|sigue (?:fallando|sin)|deshaz|otra vez",
  "不对|不是|错了|还是|仍然|重来|撤销|再试|不行",
  "^",
);

export interface Wording {
  cues: Record<keyof typeof CUES, boolean>;
  words: number;
  intent: string;
}

export function readWording(text: string): Wording {
  const cues = Object.fromEntries(Object.entries(CUES).map(([name, pattern]) => [name, pattern.test(text)]));
  const opening = text.slice(0, 300);
  const [first] = INTENTS.map(([intent, pattern]) => ({ intent, at: opening.search(pattern) }))
    .filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at);
  // A Chinese word has one or two characters.
  const words =
    text.match(/[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\s\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]+/g)?.length ?? 0;
  return { cues: cues as Wording["cues"], words, intent: first?.intent ?? "other" };
}

/** False for "yes", "go on" and slash commands, which are not meant to stand on their own. */
export function isRequest(text: string): boolean {
  return !BARE_REPLY.test(text.trim()) && !SLASH_COMMAND.test(text.trim());
}

/** Whether a prompt says that the answer before it missed. */
export function isCorrection(text: string): boolean {
  return CORRECTION.test(text.trim().replace(/^[¡¿]/, ""));
}
