import { strings } from "../../state/strings.ts";

export const t = strings({
  query: ["Query", "查询", "Consulta"],
  readOnly: [
    "One read-only statement. Times are in UTC.",
    "单条只读语句，时间为 UTC。",
    "Una sentencia de solo lectura. Las horas están en UTC.",
  ],
  statement: ["SQL statement", "SQL 语句", "Sentencia SQL"],
  run: ["Run", "运行", "Ejecutar"],
  examples: ["Examples", "示例", "Ejemplos"],
  result: ["Result", "结果", "Resultado"],
  start: [
    "Write a statement, or start from an example",
    "编写语句，或从示例开始",
    "Escribe una sentencia o parte de un ejemplo",
  ],
  rows: ["{count} row|{count} rows", "{count} 行", "{count} fila|{count} filas"],
  firstRows: ["The first {count} rows", "前 {count} 行", "Las primeras {count} filas"],
  noRows: ["No rows", "没有结果", "Sin filas"],
  view: ["View", "视图", "Vista"],
  table: ["Table", "表格", "Tabla"],
  chart: ["Chart", "图表", "Gráfico"],
  noChart: [
    "A chart needs a column of times or names, and one of numbers",
    "图表需要一列时间或名称，以及一列数字",
    "Un gráfico necesita una columna de fechas o nombres y otra de números",
  ],
  chartCut: [
    "The chart leaves out some rows or series.",
    "图表省略了部分行或序列。",
    "El gráfico omite algunas filas o series.",
  ],
  export: ["Export CSV", "导出 CSV", "Exportar CSV"],
  exportCut: [
    "The file has only the first {count} rows. For everything, run tma1 export.",
    "文件只包含前 {count} 行。如需全部数据，请运行 tma1 export。",
    "El archivo solo tiene las primeras {count} filas. Para obtenerlo todo, ejecuta tma1 export.",
  ],
  tables: ["Tables", "数据表", "Tablas"],
  findTable: ["Find a table", "查找数据表", "Buscar una tabla"],
  noTable: ["No table has that name", "没有匹配的数据表", "Ninguna tabla se llama así"],
  preview: ["Show rows", "查看数据", "Ver filas"],
  insert: ["Insert into the statement", "插入到语句中", "Insertar en la sentencia"],
});

export const exampleNames = strings({
  dailyCost: ["Cost by day and model", "按日期和模型统计费用", "Coste por día y modelo"],
  dearestSessions: ["Most expensive sessions", "费用最高的会话", "Sesiones más caras"],
  cacheShare: ["Input read from the cache", "缓存读取占比", "Entrada leída de la caché"],
  failingCommands: ["Commands that fail most", "失败最多的命令", "Comandos que más fallan"],
  editedFiles: ["Files edited most", "修改最多的文件", "Archivos más editados"],
  latency: ["Latency by model", "各模型的延迟", "Latencia por modelo"],
});
