import { useEffect } from "preact/hooks";

/** Calls `action` when one of `keys` is pressed alone, outside a field. */
export function useShortcut(keys: readonly string[], action: (key: string) => void): void {
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const typing = (event.target as Element).closest("input, textarea, select, [contenteditable]");
      if (typing || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      if (!keys.includes(event.key)) return;
      event.preventDefault();
      action(event.key);
    };
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  });
}
