import { strings } from "../state/strings.ts";

export const t = strings({
  loading: ["Loading", "加载中", "Cargando"],
  failed: ["This could not be loaded", "加载失败", "No se pudo cargar"],
  unreachable: [
    "tma1 does not answer. Is it still running?",
    "tma1 没有响应，它还在运行吗？",
    "tma1 no responde. ¿Sigue en marcha?",
  ],
  retry: ["Try again", "重试", "Reintentar"],
  nothing: ["Nothing in this period", "此时段没有数据", "Nada en este periodo"],
  widen: ["Show everything recorded", "显示全部记录", "Mostrar todo lo registrado"],
  showMore: ["Show {count} more", "再显示 {count} 项", "Mostrar {count} más"],
  copy: ["Copy", "复制", "Copiar"],
  copied: ["Copied", "已复制", "Copiado"],
  image: ["Image", "图片", "Imagen"],
  before: ["vs {value} before", "上期 {value}", "antes {value}"],
  total: ["Total", "合计", "Total"],
  genAiApps: ["GenAI apps", "GenAI 应用", "Apps de GenAI"],
});
