import "./settings.css";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type CurrentSettings, SettingsService } from "../../../proto/gen/tma1/v1/settings_pb.ts";
import { Select } from "../../kit/controls.tsx";
import { labelOf } from "../../kit/label_of.ts";
import { Loaded } from "../../kit/states.tsx";
import { api } from "../../state/api.ts";
import { useData } from "../../state/use_data.ts";
import { rules } from "../anomalies/rule_strings.ts";
import { CLEAR_KEY, Section, type SectionProps, Setting, TextSetting, useForm } from "./form.tsx";
import { PROVIDER_NAMES } from "./providers.ts";
import { Retention } from "./retention.tsx";
import { t } from "./strings.ts";

export default function Settings(): VNode {
  const data = useData(api(SettingsService).getSettings, {}, { refreshes: false });
  const [saved, onSaved] = useState<CurrentSettings>();
  return (
    <Loaded data={data} height={480}>
      {(loaded) => {
        const section = { settings: saved ?? loaded, onSaved };
        return (
          <div class="stack settings">
            <p class="neutral">{t.intro({ path: loaded.path })}</p>
            <Rules {...section} />
            <Retention {...section} />
            <Review {...section} />
            <Server {...section} />
          </div>
        );
      }}
    </Loaded>
  );
}

function Rules(props: SectionProps): VNode {
  const { rules: kinds, disabledRules, contextPressureThreshold = "" } = props.settings;
  const form = useForm(props, {
    disabled_rules: kinds.filter((kind) => disabledRules.includes(kind)).join(),
    context_pressure_threshold: String(contextPressureThreshold),
  });
  const isOff = (kind: string): boolean => form.values.disabled_rules!.split(",").includes(kind);
  const toggle = (kind: string): void =>
    form.edit({ disabled_rules: kinds.filter((one) => isOff(one) !== (one === kind)).join() });
  return (
    <Section title={t.rules} form={form}>
      <Setting form={form} name="disabled_rules" label={t.warnOf}>
        <div class="switches">
          {kinds.map((kind) => (
            <label key={kind} title={kind}>
              <input type="checkbox" checked={!isOff(kind)} onChange={() => toggle(kind)} />
              {labelOf(rules, kind)}
            </label>
          ))}
        </div>
      </Setting>
      <TextSetting
        form={form}
        name="context_pressure_threshold"
        label={t.threshold}
        help={t.thresholdHelp}
        placeholder={t.automatic}
      />
    </Section>
  );
}

function Review(props: SectionProps): VNode {
  const { llmProvider, llmModel, llmApiKeySet, llmApiKeyHint, defaultModels } = props.settings;
  const form = useForm(props, { llm_provider: llmProvider, llm_model: llmModel, llm_api_key: "" });
  const { llm_provider: provider = llmProvider, llm_api_key: key } = form.values;
  const hasKey = llmApiKeySet && key !== CLEAR_KEY;
  /** One provider's key must not be sent to another. */
  function choose(chosen: string): void {
    const typed = key === CLEAR_KEY ? "" : key;
    const same = chosen === llmProvider;
    form.edit({ llm_provider: chosen, llm_model: same ? llmModel : "", llm_api_key: typed || (same ? "" : CLEAR_KEY) });
  }
  return (
    <Section title={t.review} note={t.reviewNote} form={form}>
      <Setting form={form} name="llm_provider" label={t.provider} help={t.providerHelp}>
        <Select label={t.provider} value={provider} options={Object.entries(PROVIDER_NAMES)} onChange={choose} />
      </Setting>
      <TextSetting
        secret
        form={form}
        name="llm_api_key"
        label={t.key}
        help={t.keyHelp}
        placeholder={hasKey ? t.keySet({ hint: llmApiKeyHint }) : undefined}
      >
        {hasKey && (
          <button type="button" class="button" onClick={() => form.edit({ llm_api_key: CLEAR_KEY })}>
            {t.removeKey}
          </button>
        )}
      </TextSetting>
      <TextSetting form={form} name="llm_model" label={t.model} placeholder={defaultModels[provider]} />
    </Section>
  );
}

function Server(props: SectionProps): VNode {
  const { logLevel, queryConcurrency } = props.settings;
  const form = useForm(props, { log_level: logLevel, query_concurrency: String(queryConcurrency) });
  return (
    <Section title={t.server} form={form}>
      <Setting form={form} name="log_level" label={t.logLevel}>
        <Select
          label={t.logLevel}
          value={form.values.log_level!}
          options={["debug", "info", "warn", "error"].map((level) => [level, level])}
          onChange={(level) => form.edit({ log_level: level })}
        />
      </Setting>
      <TextSetting form={form} name="query_concurrency" label={t.concurrency} help={t.concurrencyHelp} />
    </Section>
  );
}
