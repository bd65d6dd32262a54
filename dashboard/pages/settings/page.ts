import { Settings } from "lucide-preact";
import { strings } from "../../state/strings.ts";
import type { Page } from "../page.ts";

const t = strings({ title: ["Settings", "设置", "Ajustes"] });

export const settings: Page = {
  id: "settings",
  title: () => t.title,
  icon: Settings,
  key: ",",
  filters: [],
  load: () => import("./mod.tsx"),
};
