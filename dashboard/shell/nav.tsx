import { Languages, Monitor, Moon, Sun } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Select } from "../kit/controls.tsx";
import { Badge } from "../kit/marks.tsx";
import type { Page } from "../pages/page.ts";
import { PAGE_GROUPS } from "../pages/registry.ts";
import { choices } from "../state/filter.ts";
import { language, LANGUAGES, theme, THEMES } from "../state/preferences.ts";
import { href } from "../state/route.ts";
import { Shortcuts } from "./shortcuts.tsx";
import { t } from "./strings.ts";

const THEME_ICONS = { system: Monitor, light: Sun, dark: Moon };
const LANGUAGE_NAMES = { en: "English", zh: "中文", es: "Español" };

export function Nav({ current, skip }: { current?: Page; skip(): void }): VNode {
  const groups = Object.keys(PAGE_GROUPS) as (keyof typeof PAGE_GROUPS)[];
  const ThemeIcon = THEME_ICONS[theme.value];
  const nav = useRef<HTMLElement>(null);
  // In a narrow window the pages are a strip that scrolls.
  useEffect(
    () => void nav.current!.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" }),
    [current],
  );
  return (
    <header class="side">
      <button type="button" class="button skip" onClick={skip}>{t.skip}</button>
      <a class="brand" href={href([])}>tma1 {choices.value?.demo && <Badge tone="accent">{t.demo}</Badge>}</a>
      <nav ref={nav} aria-label={t.pages}>
        {groups.filter((group) => PAGE_GROUPS[group].length > 0).map((group) => (
          <div key={group} role="group" aria-label={t[group]}>
            <p aria-hidden>{t[group]}</p>
            {PAGE_GROUPS[group].map((page) => (
              <a key={page.id} href={href([page.id])} aria-current={page === current ? "page" : undefined}>
                <page.icon aria-hidden />
                {page.title()}
              </a>
            ))}
          </div>
        ))}
      </nav>
      <div class="preferences">
        <Select
          label={t.theme}
          icon={<ThemeIcon aria-hidden />}
          value={theme.value}
          options={THEMES.map((name) => [name, t[`${name}Theme`]])}
          onChange={(name) => theme.value = name}
        />
        <Select
          label={t.language}
          icon={<Languages aria-hidden />}
          value={language.value}
          options={LANGUAGES.map((name) => [name, LANGUAGE_NAMES[name]])}
          onChange={(name) => language.value = name}
        />
        <Shortcuts />
      </div>
    </header>
  );
}
