/** How GreptimeDB names a metric's table and its columns. */

export interface Metric {
  metricName: string;
  unit: string;
  metricType: string;
  monotonic: boolean;
}

function words(pairs: string): Map<string, string> {
  return new Map(pairs.trim().split(/\s+/).map((pair) => pair.split("=") as [string, string]));
}

const UNITS = words(`
  d=days h=hours min=minutes s=seconds ms=milliseconds us=microseconds ns=nanoseconds
  By=bytes KiBy=kibibytes MiBy=mebibytes GiBy=gibibytes TiBy=tibibytes
  KBy=kilobytes MBy=megabytes GBy=gigabytes TBy=terabytes
  m=meters V=volts A=amperes J=joules W=watts g=grams Cel=celsius Hz=hertz %=percent 1=`);
const PER_UNITS = words("s=second m=minute h=hour d=day w=week mo=month y=year");

export function metricTableName({ metricName, unit, metricType, monotonic }: Metric): string {
  const [main = "", ...rest] = unit.split("/");
  const [mainWord, perWord] = [unitWord(main, UNITS), unitWord(rest.join("/"), PER_UNITS)];
  let tokens = tokensIn(metricName);
  if (mainWord && !tokens.includes(mainWord)) tokens.push(mainWord);
  if (perWord && !tokens.includes(perWord)) tokens.push("per", perWord);
  const last = monotonic ? "total" : metricType === "gauge" && unit === "1" ? "ratio" : undefined;
  if (last) tokens = [...tokens.filter((token) => token !== last), last];
  return tokens.join("_").replace(/^\d/, "_$&");
}

export function tagName(key: string): string {
  return key.replace(/[^A-Za-z\d]/gu, "_").replace(/^\d/, "key_$&").replace(/^_(?!_)/, "key_");
}

function unitWord(unit: string, known: Map<string, string>): string {
  return /[{}]/.test(unit) ? "" : known.get(unit.trim()) ?? tokensIn(unit).join("_");
}

function tokensIn(text: string): string[] {
  return text.match(/[A-Za-z\d]+/g) ?? [];
}
