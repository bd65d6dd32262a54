import { strings } from "../../state/strings.ts";

export const t = strings({
  view: ["View", "视图", "Vista"],
  overview: ["Overview", "概览", "Resumen"],
  prompts: ["Prompts", "提示词", "Prompts"],
  heuristics: [
    "Scores are heuristics, from the wording of what you typed and how the turn went. Read them as hints.",
    "评分基于启发式规则，依据你输入的措辞和该轮的进展，仅供参考。",
    "Las puntuaciones son heurísticas: salen de lo que escribiste y de cómo fue el turno. Tómalas como pistas.",
  ],
  latestOnly: [
    "Only the latest prompts of this period are scored.",
    "仅对此时段最近的提示词评分。",
    "Solo se puntúan los últimos prompts del periodo.",
  ],
  scored: ["Prompts scored", "已评分的提示词", "Prompts puntuados"],
  average: ["Average score", "平均分", "Puntuación media"],
  perSession: ["Prompts per session", "每个会话的提示词", "Prompts por sesión"],
  costEach: ["Cost per prompt", "每条提示词的费用", "Coste por prompt"],
  correctedShare: ["Corrected next", "随后被纠正", "Corregidos después"],
  trend: ["Trend", "趋势", "Tendencia"],
  distribution: ["Distribution", "分布", "Distribución"],
  dimensions: ["By dimension", "各维度", "Por dimensión"],
  suggestions: ["Suggestions", "建议", "Sugerencias"],
  suggestionsNote: ["By the prompts that they apply to", "按适用的提示词数量", "Según a cuántos prompts afectan"],
  noSuggestions: ["Nothing to suggest", "没有建议", "Nada que sugerir"],
  patterns: ["Patterns", "模式", "Patrones"],
  intent: ["Asks to", "意图", "Pide"],
  score: ["Score", "评分", "Puntuación"],
  toolCalls: ["Tool calls", "工具调用", "Herramientas"],
  toolCount: ["{count} tool call|{count} tool calls", "{count} 次工具调用", "{count} llamada|{count} llamadas"],

  sort: ["Order", "排序", "Orden"],
  newest: ["Newest first", "最新优先", "Más recientes"],
  lowest: ["Lowest score first", "低分优先", "Peor puntuación"],
  highest: ["Highest score first", "高分优先", "Mejor puntuación"],
  dearest: ["Most expensive first", "费用最高优先", "Más caros"],
  tier: ["Tier", "等级", "Nivel"],
  allTiers: ["All scores", "全部评分", "Todas las puntuaciones"],
  allIntents: ["All patterns", "全部模式", "Todos los patrones"],
  allSuggestions: ["Any suggestion", "任意建议", "Cualquier sugerencia"],
  noMatch: ["No prompt matches", "没有匹配的提示词", "Ningún prompt coincide"],
  openSession: ["Open in its session", "在会话中打开", "Abrir en su sesión"],

  insights: ["LLM insights", "LLM 洞察", "Análisis con LLM"],
  analyse: ["Analyse prompts", "分析提示词", "Analizar los prompts"],
  review: ["Review with an LLM", "用 LLM 评审", "Revisar con un LLM"],
  asking: ["Waiting for the model…", "正在等待模型…", "Esperando al modelo…"],
  sends: [
    "Sends this prompt to {provider} ({model})|Sends {count} prompts to {provider} ({model})",
    "将 {count} 条提示词发送给 {provider}（{model}）",
    "Envía este prompt a {provider} ({model})|Envía {count} prompts a {provider} ({model})",
  ],
  addKey: [
    "Add an API key for LLM reviews",
    "添加 API 密钥以使用 LLM 评审",
    "Añade una clave de API para revisar con un LLM",
  ],
  noInsights: [
    "An LLM can look for habits in a sample of your prompts. Nothing is sent until you ask.",
    "LLM 可以从提示词样本中找出你的习惯。在你请求之前不会发送任何内容。",
    "Un LLM puede buscar hábitos en una muestra de tus prompts. No se envía nada hasta que lo pidas.",
  ],
  history: ["Earlier analyses", "历史分析", "Análisis anteriores"],
  basis: [
    "{model}, from {size} of {total} prompts",
    "{model}，基于 {total} 条中的 {size} 条",
    "{model}, con {size} de {total} prompts",
  ],
  rewrite: ["A possible rewrite", "改写示例", "Una posible redacción"],
});

export const tiers = strings({
  excellent: ["Excellent, from 90", "优秀，90 及以上", "Excelente, desde 90"],
  good: ["Good, 70 to 89", "良好，70 至 89", "Buena, de 70 a 89"],
  fair: ["Fair, 40 to 69", "一般，40 至 69", "Regular, de 40 a 69"],
  poor: ["Poor, under 40", "较差，低于 40", "Pobre, menos de 40"],
});

export const dimensions = strings({
  specificity: ["Specificity", "具体程度", "Concreción"],
  context: ["Context", "上下文", "Contexto"],
  clarity: ["Clarity", "清晰度", "Claridad"],
  cost: ["Cost efficiency", "成本效率", "Eficiencia de coste"],
  tools: ["Tool success", "工具成功率", "Éxito de herramientas"],
  efficiency: ["Efficiency", "效率", "Eficiencia"],
});

export const meanings = strings({
  specificity: ["names files, symbols or errors", "指明文件、符号或错误", "cita archivos, símbolos o errores"],
  context: ["says why, and what is expected", "说明原因和预期", "dice por qué y qué se espera"],
  clarity: ["needed no correction or rework", "无需纠正或返工", "no hubo que corregir ni rehacer"],
  cost: ["the turn took few tokens", "该轮消耗的 token 少", "el turno gastó pocos tokens"],
  tools: ["tool calls that did not fail", "未失败的工具调用", "llamadas que no fallaron"],
});

export const suggestions = strings({
  name_place: ["Name the file or function", "指明文件或函数", "Nombra el archivo o la función"],
  paste_error: ["Paste the error message", "贴上错误信息", "Pega el mensaje de error"],
  state_outcome: ["Say what the result should be", "说明期望的结果", "Di cuál debe ser el resultado"],
  say_more: ["Give more than a few words", "多写几句", "Escribe algo más que unas palabras"],
  split_task: ["Split the task into steps", "把任务拆成几步", "Divide la tarea en pasos"],
});

export const flags = strings({
  corrected: ["Corrected next", "随后被纠正", "Corregido después"],
  explored: ["Long search", "长时间查找", "Búsqueda larga"],
  reworked: ["A file edited 3+ times", "同一文件修改 3 次以上", "Un archivo editado 3+ veces"],
  failed_often: ["3+ failures in a row", "连续失败 3 次以上", "3+ fallos seguidos"],
  many_tokens: ["Over 100K tokens", "超过 10 万 token", "Más de 100 000 tokens"],
});

export const intents = strings({
  fix: ["Fix", "修复", "Arreglar"],
  add: ["Add", "新增", "Añadir"],
  refactor: ["Refactor", "重构", "Refactorizar"],
  change: ["Change", "修改", "Cambiar"],
  test: ["Run or test", "运行或测试", "Ejecutar o probar"],
  review: ["Review", "审查", "Revisar"],
  explain: ["Explain", "解释", "Explicar"],
  ship: ["Commit or ship", "提交或发布", "Confirmar o publicar"],
  other: ["Other", "其他", "Otro"],
});
