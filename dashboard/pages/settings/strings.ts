import { strings } from "../../state/strings.ts";

export const t = strings({
  intro: [
    "Changes take effect at once, and are saved to {path}.",
    "更改立即生效，并保存到 {path}。",
    "Los cambios se aplican al momento y se guardan en {path}.",
  ],
  save: ["Save", "保存", "Guardar"],
  saved: ["Saved", "已保存", "Guardado"],
  cancel: ["Cancel", "取消", "Cancelar"],
  setBy: ["Set by {variable}", "由 {variable} 设定", "Lo fija {variable}"],

  rules: ["Anomaly rules", "异常规则", "Reglas de anomalías"],
  warnOf: ["What agents are warned of", "向智能体发出的警告", "De qué se avisa a los agentes"],
  threshold: ["Context threshold", "上下文阈值", "Umbral de contexto"],
  thresholdHelp: [
    "In tokens. If empty, a share of the model's window.",
    "单位为 token。留空则按模型窗口的比例计算。",
    "En tokens. Si está vacío, una parte de la ventana del modelo.",
  ],
  automatic: ["Automatic", "自动", "Automático"],

  retention: ["Retention", "数据保留", "Conservación"],
  keep: ["Keep data for", "保留时长", "Conservar los datos"],
  keepHelp: [
    "Such as 90d, 12w or 1y, or forever. Older data is deleted for good.",
    "例如 90d、12w、1y 或 forever。更早的数据将被永久删除。",
    "Por ejemplo 90d, 12w, 1y o forever. Lo más antiguo se borra para siempre.",
  ],
  deleteTitle: ["Delete older data?", "删除更早的数据？", "¿Borrar los datos antiguos?"],
  deleteBody: [
    "Everything from before {time} is deleted now, and cannot be brought back.",
    "{time} 之前的所有数据将立即删除，且无法恢复。",
    "Todo lo anterior al {time} se borra ahora y no se puede recuperar.",
  ],
  sessions: ["Sessions", "会话", "Sesiones"],
  calls: ["Requests", "请求", "Peticiones"],
  messages: ["Messages", "消息", "Mensajes"],
  deleteAndSave: ["Delete and save", "删除并保存", "Borrar y guardar"],

  review: ["LLM review", "LLM 评审", "Revisión con LLM"],
  reviewNote: [
    "Prompts are sent only when you ask for a review",
    "仅在你请求评审时才会发送提示词",
    "Los prompts solo se envían cuando pides una revisión",
  ],
  provider: ["Provider", "服务商", "Proveedor"],
  providerHelp: [
    "Another provider needs its own key.",
    "更换服务商需要新的密钥。",
    "Otro proveedor necesita su propia clave.",
  ],
  model: ["Model", "模型", "Modelo"],
  key: ["API key", "API 密钥", "Clave de API"],
  keyHelp: ["Once saved, it is never shown again.", "保存后不再显示。", "Una vez guardada, no se vuelve a mostrar."],
  keySet: ["A key is set {hint}", "已设置密钥 {hint}", "Hay una clave {hint}"],
  removeKey: ["Remove", "移除", "Quitar"],

  server: ["Server", "服务", "Servidor"],
  logLevel: ["Log level", "日志级别", "Nivel de registro"],
  concurrency: ["SQL statements at once", "SQL 并发数", "Sentencias SQL a la vez"],
  concurrencyHelp: ["From 1 to 32.", "1 到 32。", "De 1 a 32."],
});
