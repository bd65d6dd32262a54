import { ChartLine } from "lucide-preact";
import { strings } from "../../state/strings.ts";
import type { Page } from "../page.ts";

const t = strings({ title: ["Metrics", "指标", "Métricas"] });

export const metrics: Page = {
  id: "metrics",
  title: () => t.title,
  icon: ChartLine,
  key: "m",
  filters: ["time", "host"],
  load: () => import("./mod.tsx"),
};
