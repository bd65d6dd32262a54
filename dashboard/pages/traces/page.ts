import { ChartNoAxesGantt } from "lucide-preact";
import { strings } from "../../state/strings.ts";
import type { Page } from "../page.ts";

const t = strings({ title: ["Traces", "链路", "Trazas"] });

export const traces: Page = {
  id: "traces",
  title: () => t.title,
  icon: ChartNoAxesGantt,
  key: "t",
  filters: ["time", "model", "host"],
  load: () => import("./mod.tsx"),
};
