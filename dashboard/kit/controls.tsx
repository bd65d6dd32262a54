import { Check, ChevronDown, Copy, Search } from "lucide-preact";
import type { ButtonHTMLAttributes, ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { hrefWith, route, setParams } from "../state/route.ts";
import { useShortcut } from "../state/use_shortcut.ts";
import { labelOf } from "./label_of.ts";
import { t } from "./strings.ts";

export type Option<Value> = readonly [value: Value, label: string];

interface ChoiceProps<Value> {
  /** For screen readers. */
  label: string;
  value: Value;
  options: readonly Option<Value>[];
}

interface SelectProps<Value> extends ChoiceProps<Value> {
  icon?: ComponentChildren;
  /** Marks a filter that is narrowing the view. */
  active?: boolean;
  onChange(value: Value): void;
}

/** The browser's own menu, under a face that is only as wide as the chosen option. */
export function Select<Value>({ label, value, options, icon, active, onChange }: SelectProps<Value>): VNode {
  const chosen = options.findIndex(([one]) => one === value);
  return (
    <span class={active ? "button select active" : "button select"} title={label}>
      {icon}
      <span aria-hidden>{options[chosen]?.[1]}</span>
      <ChevronDown aria-hidden />
      <select
        aria-label={label}
        value={chosen}
        onChange={({ currentTarget }) => onChange(options[currentTarget.selectedIndex]![0])}
      >
        {options.map(([, text], at) => <option key={at} value={at}>{text}</option>)}
      </select>
    </span>
  );
}

interface FilterSelectProps {
  label: string;
  param: string;
  /** The text of the option that does not narrow. */
  all: string;
  names: readonly string[];
  /** From `strings`, for names that have a translation. */
  texts?: object;
}

/** Narrows a view to one of `names`, which lives in the URL parameter `param`. */
export function FilterSelect({ label, param, all, names, texts = {} }: FilterSelectProps): VNode {
  const value = route.value.params[param] ?? "";
  return (
    <Select
      label={label}
      value={value}
      active={!!value}
      options={[...new Set(["", ...names, value])].map((name) => [name, name ? labelOf(texts, name) : all])}
      onChange={(name) => setParams({ [param]: name })}
    />
  );
}

/** A few choices that live in the URL parameter `param`. Read it with `paramOf`. `small` suits a panel's header. */
export function Tabs(
  { label, param, value, options, small }: ChoiceProps<string> & { param: string; small?: boolean },
): VNode {
  return (
    <div class={small ? "segments" : "tabs"} role="group" aria-label={label}>
      {options.map(([one, text], at) => (
        <a key={one} href={hrefWith({ [param]: at === 0 ? undefined : one })} aria-current={one === value}>{text}</a>
      ))}
    </div>
  );
}

const TYPING_PAUSE_MS = 200;

/** A text field that lives in the URL parameter `param`. The / key goes to it. */
export function SearchField({ label, param }: { label: string; param: string }): VNode {
  const saved = route.value.params[param] ?? "";
  const [text, setText] = useState(saved);
  const field = useRef<HTMLInputElement>(null);
  useShortcut(["/"], () => field.current?.select());
  useEffect(() => setText(saved), [saved]);
  useEffect(() => {
    if (text === saved) return;
    const timer = setTimeout(() => setParams({ [param]: text }, { replace: true }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return (
    <span class="search">
      <Search aria-hidden />
      <input
        ref={field}
        class="field"
        type="search"
        aria-label={label}
        placeholder={label}
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
    </span>
  );
}

interface IconButtonProps extends ButtonHTMLAttributes {
  label: string;
  look?: "quiet" | "primary";
}

/** A button whose only child is an icon. */
export function IconButton({ label, look, ...rest }: IconButtonProps): VNode {
  return <button type="button" class={`button icon ${look ?? ""}`} title={label} aria-label={label} {...rest} />;
}

export function CopyButton({ text }: { text: string }): VNode | null {
  const [copied, setCopied] = useState(false);
  // Over plain HTTP from another machine, browsers give a page no clipboard.
  if (!navigator.clipboard) return null;
  return (
    <IconButton
      look="quiet"
      label={copied ? t.copied : t.copy}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}
      onBlur={() => setCopied(false)}
    >
      {copied ? <Check aria-hidden /> : <Copy aria-hidden />}
    </IconButton>
  );
}
