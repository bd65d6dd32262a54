import { MessageSquareText } from "lucide-preact";
import { strings } from "../../state/strings.ts";
import { EVERY_FILTER, type Page } from "../page.ts";

const t = strings({ title: ["Prompts", "提示词", "Prompts"] });

export const prompts: Page = {
  id: "prompts",
  title: () => t.title,
  icon: MessageSquareText,
  key: "p",
  filters: EVERY_FILTER,
  load: () => import("./mod.tsx"),
};
