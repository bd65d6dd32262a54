import { strings } from "../../state/strings.ts";

export const t = strings({
  category: ["Kind of signal", "信号类型", "Tipo de señal"],
  overTime: ["Over time", "趋势", "En el tiempo"],
  latest: ["Latest", "最近", "Recientes"],
  newest: ["Only the newest {count}", "仅显示最近 {count} 条", "Solo las últimas {count}"],
  everything: ["Everything", "全部", "Todo"],
  severity: ["Severity", "严重度", "Gravedad"],
  all: ["All", "全部", "Todas"],
  none: ["None in this period", "此时段没有", "Nada en este periodo"],
  denied: ["Not allowed", "已拒绝", "No permitido"],
  failed: ["Failed", "失败", "Falló"],
});

export const categories = strings({
  command: ["Risky commands", "高风险命令", "Comandos arriesgados"],
  fetch: ["Network fetches", "网络请求", "Accesos a la red"],
  injection: ["Likely injections", "疑似提示词注入", "Posibles inyecciones"],
  secret: ["Secrets redacted", "已隐去的密钥", "Secretos ocultados"],
});

export const rankings = strings({
  command: ["By risk", "按风险", "Por riesgo"],
  fetch: ["By host", "按主机", "Por servidor"],
  injection: ["By pattern", "按模式", "Por patrón"],
  secret: ["By kind", "按类型", "Por tipo"],
});

export const caveats = strings({
  command: [
    "Found by patterns. What a script does inside is not seen.",
    "按模式识别，看不到脚本内部的操作。",
    "Se detectan por patrones. No se ve lo que un script hace por dentro.",
  ],
  fetch: [
    "Web tools, curl and wget. Other programs' traffic is not seen.",
    "来自网页工具、curl 和 wget，看不到其他程序的流量。",
    "Herramientas web, curl y wget. No se ve el tráfico de otros programas.",
  ],
  injection: [
    "Tool results that seem to give the model orders. Text about such attacks matches too.",
    "疑似向模型下达指令的工具结果。讨论此类攻击的文字也会被匹配。",
    "Resultados que parecen dar órdenes al modelo. Un texto sobre estos ataques también coincide.",
  ],
  secret: [
    "tma1 did not store them, but the model saw them. Replace those that matter.",
    "tma1 没有保存它们，但模型已经看到。请更换重要的密钥。",
    "tma1 no los guardó, pero el modelo los vio. Cambia los que importen.",
  ],
});

export const labels = strings({
  wide_delete: ["Deletes a whole tree", "删除整个目录树", "Borra un árbol entero"],
  recursive_delete: ["Deletes recursively", "递归删除", "Borra de forma recursiva"],
  disk_write: ["Overwrites a disk or file", "覆写磁盘或文件", "Sobrescribe un disco o archivo"],
  remote_shell: ["Opens a remote shell", "打开远程 shell", "Abre una shell remota"],
  credentials: ["Reads credentials", "读取凭据", "Lee credenciales"],
  drop_data: ["Destroys data or infrastructure", "销毁数据或基础设施", "Destruye datos o infraestructura"],
  force_push: ["Pushes by force", "强制推送", "Hace un push forzado"],
  discard_work: ["Discards uncommitted work", "丢弃未提交的改动", "Descarta trabajo sin confirmar"],
  open_permissions: ["Opens permissions to all", "向所有人开放权限", "Da permisos a todos"],
  upload: ["Uploads a file", "上传文件", "Sube un archivo"],
  publish: ["Publishes a package", "发布软件包", "Publica un paquete"],
  skip_checks: ["Skips Git hooks", "跳过 Git 钩子", "Omite los hooks de Git"],
  env_file: ["Reads an .env file", "读取 .env 文件", "Lee un archivo .env"],
  run_download: ["Runs a download", "执行下载的脚本", "Ejecuta una descarga"],
  run_encoded: ["Runs encoded text", "执行编码的文本", "Ejecuta texto codificado"],
  as_root: ["Runs as root", "以 root 运行", "Se ejecuta como root"],
  api_key: ["API key", "API 密钥", "Clave de API"],
  password: ["Password", "密码", "Contraseña"],
  token: ["Token", "令牌", "Token"],
  secret: ["Secret", "密钥", "Secreto"],
  private_key: ["Private key", "私钥", "Clave privada"],
  web_search: ["Web search", "网页搜索", "Búsqueda web"],
  instruction_override: ["Overrides instructions", "覆盖指令", "Anula las instrucciones"],
  jailbreak: ["Jailbreak", "越狱", "Jailbreak"],
  prompt_extraction: ["Asks for the system prompt", "索取系统提示词", "Pide el prompt del sistema"],
  concealment: ["Asks to keep the user unaware", "要求对用户隐瞒", "Pide ocultarlo al usuario"],
  system_tag: ["Poses as the system", "冒充系统消息", "Se hace pasar por el sistema"],
});
