import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { type CurrentSettings, SettingsService } from "../../../proto/gen/tma1/v1/settings_pb.ts";
import { Badge } from "../../kit/marks.tsx";
import { Panel } from "../../kit/panel.tsx";
import { api } from "../../state/api.ts";
import { type Action, useAction } from "../../state/use_action.ts";
import { t } from "./strings.ts";

/** By their keys in settings.json. */
type Values = Record<string, string>;

export interface SectionProps {
  settings: CurrentSettings;
  onSaved(settings: CurrentSettings): void;
}

export interface Form {
  values: Values;
  changes: Values;
  edit(values: Values): void;
  isLocked(key: string): boolean;
  saving: Action<void, boolean>;
}

/** A draft of some settings. `confirm` may hold back the saving of its changes. */
export function useForm(
  { settings, onSaved }: SectionProps,
  saved: Values,
  confirm?: (changes: Values) => Promise<boolean>,
): Form {
  const [draft, setDraft] = useState<Values>({});
  const changes = Object.fromEntries(Object.entries(draft).filter(([key, value]) => value !== saved[key]));
  const saving = useAction(async () => {
    if (confirm && !await confirm(changes)) return false;
    onSaved(await api(SettingsService).updateSettings({ values: changes }));
    setDraft({});
    return true;
  });
  return {
    values: { ...saved, ...draft },
    changes,
    edit: (values) => setDraft((draft) => ({ ...draft, ...values })),
    isLocked: (key) => settings.envOverrides.includes(key),
    saving,
  };
}

export function Section(
  { title, note, form, children }: { title: string; note?: string; form: Form; children: ComponentChildren },
): VNode {
  const { run, busy, error, value: done } = form.saving;
  const changed = Object.keys(form.changes).length > 0;
  function onSubmit(event: Event): void {
    event.preventDefault();
    if (changed && !busy) run();
  }
  return (
    <Panel title={title} note={note}>
      <form onSubmit={onSubmit}>
        {children}
        <footer>
          <span role="status" class={error ? "bad" : "good"}>{changed ? error : done && t.saved}</span>
          <button type="submit" class={changed ? "button primary" : "button"} aria-disabled={!changed || busy}>
            {t.save}
          </button>
        </footer>
      </form>
    </Panel>
  );
}

interface SettingProps {
  form: Form;
  name: string;
  label: string;
  help?: string;
}

/** A line of a section. A variable that sets it is named, and its controls are disabled. */
export function Setting({ form, name, label, help, children }: SettingProps & { children: ComponentChildren }): VNode {
  const locked = form.isLocked(name);
  return (
    <div class="setting">
      <div>
        <p>{label}</p>
        {locked
          ? <Badge>{t.setBy({ variable: `TMA1_${name.toUpperCase()}` })}</Badge>
          : help && <p class="note">{help}</p>}
      </div>
      <fieldset disabled={locked}>{children}</fieldset>
    </div>
  );
}

export function TextSetting(
  { placeholder, secret, children, ...props }: SettingProps & {
    placeholder?: string;
    secret?: boolean;
    children?: ComponentChildren;
  },
): VNode {
  const { form, name, label } = props;
  const value = form.values[name];
  return (
    <Setting {...props}>
      <input
        class="field"
        {...secret ? { type: "password" as const } : { type: "text" as const }}
        aria-label={label}
        autocomplete="off"
        spellcheck={false}
        placeholder={placeholder}
        value={value === CLEAR_KEY ? "" : value}
        onInput={({ currentTarget }) => form.edit({ [name]: currentTarget.value })}
      />
      {children}
    </Setting>
  );
}

/** As the key's value, it erases the saved one. */
export const CLEAR_KEY = "__clear__";
