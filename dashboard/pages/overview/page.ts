import { LayoutDashboard } from "lucide-preact";
import { strings } from "../../state/strings.ts";
import { EVERY_FILTER, type Page } from "../page.ts";

const t = strings({ title: ["Overview", "概览", "Resumen"] });

export const overview: Page = {
  id: "overview",
  title: () => t.title,
  icon: LayoutDashboard,
  key: "o",
  filters: EVERY_FILTER,
  load: () => import("./mod.tsx"),
};
