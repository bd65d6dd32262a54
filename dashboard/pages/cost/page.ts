import { CircleDollarSign } from "lucide-preact";
import { strings } from "../../state/strings.ts";
import { EVERY_FILTER, type Page } from "../page.ts";

const t = strings({ title: ["Cost", "费用", "Coste"] });

export const cost: Page = {
  id: "cost",
  title: () => t.title,
  icon: CircleDollarSign,
  key: "c",
  filters: EVERY_FILTER,
  load: () => import("./mod.tsx"),
};
