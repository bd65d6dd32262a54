import { Keyboard } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { IconButton } from "../kit/controls.tsx";
import { Facts } from "../kit/marks.tsx";
import { PAGES } from "../pages/registry.ts";
import { refresh } from "../state/clock.ts";
import { href, navigate } from "../state/route.ts";
import { useShortcut } from "../state/use_shortcut.ts";
import { t } from "./strings.ts";

/** How long after G the page's key may come. */
const CHORD_MS = 1500;

/** The keys that work on every page, and a button that lists them. */
export function Shortcuts(): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const chordEnds = useRef(0);
  useShortcut(["g", "r", "?", ...PAGES.map(({ key }) => key)], (key) => {
    const page = Date.now() < chordEnds.current && PAGES.find((page) => page.key === key);
    chordEnds.current = !page && key === "g" ? Date.now() + CHORD_MS : 0;
    if (page) navigate(href([page.id]));
    else if (key === "r") refresh();
    else if (key === "?") dialog.current!.showModal();
  });

  const keys = (...names: string[]): VNode[] => names.map((name) => <kbd key={name}>{name.toUpperCase()}</kbd>);
  return (
    <>
      <IconButton label={t.shortcuts} onClick={() => dialog.current!.showModal()}>
        <Keyboard aria-hidden />
      </IconButton>
      <dialog ref={dialog} aria-label={t.shortcuts}>
        <h2>{t.shortcuts}</h2>
        <Facts
          facts={[
            ...PAGES.map((page) => [page.title(), keys("g", page.key)] as const),
            [t.search, keys("/")],
            [t.refresh, keys("r")],
          ]}
        />
        <button type="button" class="button" onClick={() => dialog.current!.close()}>{t.close}</button>
      </dialog>
    </>
  );
}
