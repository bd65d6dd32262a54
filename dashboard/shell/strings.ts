import { strings } from "../state/strings.ts";

export const t = strings({
  pages: ["Pages", "页面", "Páginas"],
  skip: ["Skip to content", "跳到正文", "Saltar al contenido"],
  notFound: ["There is no such page", "没有这个页面", "Esta página no existe"],
  usage: ["Usage", "用量", "Uso"],
  explore: ["Explore", "探索", "Explorar"],
  review: ["Review", "审查", "Revisar"],
  system: ["System", "系统", "Sistema"],

  agent: ["Agent", "智能体", "Agente"],
  project: ["Project", "项目", "Proyecto"],
  model: ["Model", "模型", "Modelo"],
  host: ["Host", "主机", "Equipo"],
  agentAll: ["All agents", "全部智能体", "Todos los agentes"],
  projectAll: ["All projects", "全部项目", "Todos los proyectos"],
  modelAll: ["All models", "全部模型", "Todos los modelos"],
  hostAll: ["All hosts", "全部主机", "Todos los equipos"],
  clear: ["Clear filters", "清除筛选", "Quitar filtros"],
  period: ["Period", "时段", "Periodo"],
  lastMinutes: ["Last {count} minutes", "最近 {count} 分钟", "Últimos {count} minutos"],
  lastHours: ["Last hour|Last {count} hours", "最近 {count} 小时", "Última hora|Últimas {count} horas"],
  lastDays: ["Last {count} days", "最近 {count} 天", "Últimos {count} días"],
  allTime: ["All time", "全部时间", "Todo el tiempo"],
  refresh: ["Refresh", "刷新", "Actualizar"],
  autoRefresh: ["Refresh every", "自动刷新", "Actualizar cada"],
  off: ["Off", "关闭", "No"],

  language: ["Language", "语言", "Idioma"],
  theme: ["Theme", "主题", "Tema"],
  systemTheme: ["Auto", "自动", "Auto"],
  lightTheme: ["Light", "浅色", "Claro"],
  darkTheme: ["Dark", "深色", "Oscuro"],

  shortcuts: ["Keyboard shortcuts", "键盘快捷键", "Atajos de teclado"],
  search: ["Search this page", "在本页搜索", "Buscar en esta página"],
  close: ["Close", "关闭", "Cerrar"],
});
