import { MessagesSquare } from "lucide-preact";
import { strings } from "../../state/strings.ts";
import { EVERY_FILTER, type Page } from "../page.ts";

const t = strings({ title: ["Sessions", "会话", "Sesiones"] });

export const sessions: Page = {
  id: "sessions",
  title: () => t.title,
  icon: MessagesSquare,
  key: "s",
  filters: EVERY_FILTER,
  load: () => import("./mod.tsx"),
};
