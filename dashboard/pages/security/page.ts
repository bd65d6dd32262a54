import { Shield } from "lucide-preact";
import { strings } from "../../state/strings.ts";
import { EVERY_FILTER, type Page } from "../page.ts";

const t = strings({ title: ["Security", "安全", "Seguridad"] });

export const security: Page = {
  id: "security",
  title: () => t.title,
  icon: Shield,
  key: "x",
  filters: EVERY_FILTER,
  load: () => import("./mod.tsx"),
};
