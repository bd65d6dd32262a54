import { Gauge } from "lucide-preact";
import { strings } from "../../state/strings.ts";
import { EVERY_FILTER, type Page } from "../page.ts";

const t = strings({ title: ["Tools & speed", "工具与性能", "Rendimiento"] });

export const performance: Page = {
  id: "performance",
  title: () => t.title,
  icon: Gauge,
  key: "f",
  filters: EVERY_FILTER,
  load: () => import("./mod.tsx"),
};
