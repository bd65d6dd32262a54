import { strings } from "../../state/strings.ts";

export const t = strings({
  welcome: ["tma1 is running", "tma1 正在运行", "tma1 está en marcha"],
  nothingYet: [
    "Nothing is recorded yet. Connect an agent below and use it as usual: this page turns into your overview.",
    "还没有任何记录。在下方接入一个智能体并照常使用，此页就会变成概览。",
    "Aún no hay nada registrado. Conecta un agente y úsalo como siempre: esta página se convertirá en tu resumen.",
  ],
  isDemo: [
    "This is a demo. Its data is made up, and it does not look at this machine's agents. To see your own, run:",
    "这是演示：数据是虚构的，也不会读取本机的智能体。要查看你自己的数据，请运行：",
    "Esto es una demo. Sus datos son inventados y no mira los agentes de este equipo. Para ver los tuyos, ejecuta:",
  ],
  tryDemo: ["To look around with made-up data:", "想先用示例数据看看：", "Para explorar con datos inventados:"],

  history: ["History", "历史记录", "Historial"],
  importing: ["Importing your history", "正在导入历史记录", "Importando tu historial"],
  mayGrow: ["The figures will still grow.", "数字还会增长。", "Las cifras aún crecerán."],
  progress: [
    "{read} of {all}, {count} file to go|{read} of {all}, {count} files to go",
    "{read} / {all}，还剩 {count} 个文件",
    "{read} de {all}, falta {count} archivo|{read} de {all}, faltan {count} archivos",
  ],
  imported: [
    "{count} transcript is imported, and is followed as it grows.|{count} transcripts are imported, and are followed as they grow.",
    "已导入 {count} 个会话记录，并持续跟踪更新。",
    "{count} transcripción importada; se sigue mientras crece.|{count} transcripciones importadas; se siguen mientras crecen.",
  ],
  noHistory: [
    "No transcripts were found on this machine. New ones are read as they appear.",
    "本机没有找到会话记录。新记录出现后会自动读取。",
    "No se encontraron transcripciones en este equipo. Las nuevas se leen en cuanto aparecen.",
  ],
  skipped: [
    "Lines skipped: {broken} damaged, {unknown} of an unknown kind.",
    "已跳过的行：{broken} 行损坏，{unknown} 行类型未知。",
    "Líneas omitidas: {broken} dañadas, {unknown} de tipo desconocido.",
  ],

  agents: ["Agents", "智能体", "Agentes"],
  whyWire: [
    "History is read without any setup. Connecting an agent adds timings, and lets tma1 give it advice.",
    "读取历史记录无需任何设置。接入智能体后可获得耗时数据，tma1 也能向它提供建议。",
    "El historial se lee sin configurar nada. Conectar un agente añade tiempos y permite que tma1 lo aconseje.",
  ],
  connected: ["Connected", "已接入", "Conectado"],
  partly: ["Partly connected", "部分接入", "Conectado en parte"],
  notConnected: ["Not connected", "未接入", "Sin conectar"],
  notFound: ["Not on this machine", "本机未安装", "No está en este equipo"],
  unreadable: ["Cannot be checked", "无法检查", "No se puede comprobar"],
  inactive: ["inactive", "未启用", "inactivo"],
  outdated: ["out of date", "已过期", "desactualizado"],
  blocked: ["blocked", "被占用", "bloqueado"],
  missing: ["missing", "缺失", "falta"],
  seen: [
    "{count} session, last active {when}|{count} sessions, last active {when}",
    "{count} 个会话，最近活动：{when}",
    "{count} sesión, última actividad: {when}|{count} sesiones, última actividad: {when}",
  ],
  openClaw: [
    "Its transcripts are read as they are. For channels and queues, point its diagnostics-otel plugin at:",
    "其会话记录会被直接读取。要查看渠道和队列，请将 diagnostics-otel 插件指向：",
    "Sus transcripciones se leen tal cual. Para ver canales y colas, apunta su complemento diagnostics-otel a:",
  ],
  genAi: [
    "Any app that sends OpenTelemetry over HTTP shows up by itself:",
    "任何通过 HTTP 发送 OpenTelemetry 数据的应用都会自动出现：",
    "Cualquier app que envíe OpenTelemetry por HTTP aparece sola:",
  ],
});
