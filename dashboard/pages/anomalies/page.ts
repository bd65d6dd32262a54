import { TriangleAlert } from "lucide-preact";
import { strings } from "../../state/strings.ts";
import { EVERY_FILTER, type Page } from "../page.ts";

const t = strings({ title: ["Anomalies", "异常", "Anomalías"] });

export const anomalies: Page = {
  id: "anomalies",
  title: () => t.title,
  icon: TriangleAlert,
  key: "a",
  filters: EVERY_FILTER,
  load: () => import("./mod.tsx"),
};
