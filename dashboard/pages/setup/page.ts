import { Plug } from "lucide-preact";
import { strings } from "../../state/strings.ts";
import type { Page } from "../page.ts";

const t = strings({ title: ["Setup", "接入", "Conexión"] });

export const setup: Page = {
  id: "setup",
  title: () => t.title,
  icon: Plug,
  key: "w",
  filters: [],
  load: () => import("./mod.tsx"),
};
