import { Database } from "lucide-preact";
import { strings } from "../../state/strings.ts";
import type { Page } from "../page.ts";

const t = strings({ title: ["SQL", "SQL", "SQL"] });

export const sql: Page = {
  id: "sql",
  title: () => t.title,
  icon: Database,
  key: "q",
  filters: [],
  load: () => import("./mod.tsx"),
};
