import { strings } from "../../state/strings.ts";

export const t = strings({
  warnings: ["Warnings", "警告", "Avisos"],
  high: ["High severity", "高严重度", "Gravedad alta"],
  medium: ["Medium severity", "中严重度", "Gravedad media"],
  sessions: ["Sessions affected", "涉及的会话", "Sesiones afectadas"],
  history: ["History", "历史", "Historial"],
  latest: ["The latest {count}", "最近 {count} 条", "Los últimos {count}"],
  severity: ["Severity", "严重度", "Gravedad"],
  all: ["All", "全部", "Todas"],
  noWarnings: [
    "tma1 had nothing to warn of in this period",
    "此时段 tma1 没有发出警告",
    "tma1 no tuvo nada que avisar en este periodo",
  ],

  rules: ["Rules", "规则", "Reglas"],
  rulesNote: [
    "Last 7 days, whatever the filter. A rule should speak at most {count} times a day.",
    "最近 7 天，不受筛选影响。每条规则每天不应超过 {count} 次。",
    "Últimos 7 días, sin filtros. Una regla no debería avisar más de {count} veces al día.",
  ],
  quiet: [
    "No rule has spoken in the last 7 days",
    "最近 7 天没有规则被触发",
    "Ninguna regla ha avisado en los últimos 7 días",
  ],
  rule: ["Rule", "规则", "Regla"],
  total: ["Total", "合计", "Total"],
  overBudget: ["Over the daily budget", "超出每日预算", "Supera el límite diario"],
  followed: ["Followed", "采纳率", "Atendidos"],
  followedMeans: [
    "Followed: the agent read a related file within {count} tool calls. A dash: the warnings named no file.",
    "采纳：智能体在 {count} 次工具调用内读取了相关文件。短横线表示警告未涉及文件。",
    "Atendido: el agente leyó un archivo relacionado en {count} llamadas. Un guion: los avisos no citaban archivos.",
  ],
  turnOff: ["Turn rules off", "关闭规则", "Desactivar reglas"],

  builds: ["Builds", "构建", "Compilaciones"],
  noBuilds: [
    "Commands that you run with tma1 build show here",
    "通过 tma1 build 运行的命令会显示在这里",
    "Aquí aparecen los comandos que ejecutes con tma1 build",
  ],
  passed: ["Passed", "通过", "Correcta"],
  exit: ["Exit {code}", "退出码 {code}", "Código {code}"],
  changes: ["External changes", "外部改动", "Cambios externos"],
  noChanges: ["No changes from outside the agents", "没有来自智能体之外的改动", "No hay cambios ajenos a los agentes"],
});

export const channels = strings({
  session_start: ["Told at the session's start", "在会话开始时告知", "Avisado al empezar la sesión"],
  user_prompt_submit: ["Told with a prompt", "随提示词告知", "Avisado con un prompt"],
  post_tool_use: ["Told after a tool call", "在工具调用后告知", "Avisado tras una herramienta"],
  stop_block: ["Kept the turn from ending", "阻止了本轮结束", "Impidió terminar el turno"],
});

export const changeTypes = strings({
  file_modified: ["Modified", "修改", "Modificado"],
  file_added: ["Added", "新增", "Añadido"],
  file_deleted: ["Deleted", "删除", "Borrado"],
  git_commit: ["Commit", "提交", "Commit"],
  git_branch_switch: ["Branch", "切换分支", "Rama"],
});
