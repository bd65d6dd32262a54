import { effect, type Signal, signal } from "@preact/signals";

export const LANGUAGES = ["en", "zh", "es"] as const;
export const THEMES = ["system", "light", "dark"] as const;
/** In seconds. 0 turns it off. */
export const REFRESH_INTERVALS = [0, 15, 30, 60, 300] as const;

const browserLanguage = navigator.languages.flatMap((tag) => LANGUAGES.filter((one) => tag.startsWith(one)))[0];

export const language = remembered("language", LANGUAGES, browserLanguage ?? "en");
export const theme = remembered("theme", THEMES, "system");
export const refreshInterval = remembered("refresh", REFRESH_INTERVALS, 30);

const systemDark = matchMedia("(prefers-color-scheme: dark)");
/** The theme on screen, for what CSS cannot colour, such as a canvas. */
export const isDark = signal(false);

function applyTheme(): void {
  const dark = theme.value === "system" ? systemDark.matches : theme.value === "dark";
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  isDark.value = dark;
}
effect(applyTheme);
systemDark.addEventListener("change", applyTheme);
effect(() => void (document.documentElement.lang = language.value));

/** The chosen language, in the browser's region if it has one for it, so that dates read as the user expects. */
export function locale(): string {
  return navigator.languages.find((tag) => /^[a-z]{2}(-[A-Z]{2})?$/.test(tag) && tag.startsWith(language.value)) ??
    language.value;
}

function remembered<Value>(name: string, choices: readonly Value[], initial: NoInfer<Value>): Signal<Value> {
  const key = `tma1.${name}`;
  const preference = signal(choices.find((choice) => String(choice) === localStorage.getItem(key)) ?? initial);
  let saved = preference.value;
  preference.subscribe((value) => {
    if (value !== saved) localStorage.setItem(key, String(saved = value));
  });
  return preference;
}
