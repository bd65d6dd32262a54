import { strings } from "../state/strings.ts";

export const severities = strings({
  high: ["High", "高", "Alta"],
  medium: ["Medium", "中", "Media"],
  low: ["Low", "低", "Baja"],
});
