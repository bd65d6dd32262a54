import type { LucideIcon } from "lucide-preact";
import type { ComponentType } from "preact";

export type FilterField = "time" | "agent" | "project" | "model" | "host";

export const EVERY_FILTER: readonly FilterField[] = ["time", "agent", "project", "model", "host"];

/** What the shell knows of a page before loading it. Each page's folder has one, in `page.ts`. */
export interface Page {
  /** The first part of its URL. */
  id: string;
  title(): string;
  icon: LucideIcon;
  /** Pressed after G, it opens the page. */
  key: string;
  /** The parts of the filter bar that apply. It is hidden on a detail view, such as `#sessions/<id>`. */
  filters: readonly FilterField[];
  /** The component gets the rest of the URL's path, and starts afresh when that changes. */
  load(): Promise<{ default: ComponentType<{ path: string[] }> }>;
}
