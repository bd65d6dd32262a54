import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type DataAmount, DataService } from "../../../proto/gen/tma1/v1/data_pb.ts";
import { lifetime } from "../../../shared/lifetime.ts";
import { count, fullTime } from "../../kit/format.ts";
import { Facts } from "../../kit/marks.tsx";
import { api } from "../../state/api.ts";
import { Section, type SectionProps, TextSetting, useForm } from "./form.tsx";
import { t } from "./strings.ts";

interface Question {
  before: number;
  amount: DataAmount;
  answer(agreed: boolean): void;
}

/** A shorter lifetime deletes at once, so the user is first shown how much. */
export function Retention(props: SectionProps): VNode {
  const [question, setQuestion] = useState<Question>();
  const form = useForm(props, { data_ttl: props.settings.dataTtl }, async ({ data_ttl: text = "" }) => {
    const kept = keptMs(text);
    if (kept >= keptMs(props.settings.dataTtl)) return true;
    const before = Math.max(0, Date.now() - kept);
    const { forgotten } = await api(DataService).forget({ selection: { case: "before", value: before }, dryRun: true });
    return await new Promise<boolean>((answer) => setQuestion({ before, amount: forgotten!, answer }))
      .finally(() => setQuestion(undefined));
  });
  return (
    <>
      <Section title={t.retention} form={form}>
        <TextSetting form={form} name="data_ttl" label={t.keep} help={t.keepHelp} placeholder="forever" />
      </Section>
      {question && <Confirmation {...question} />}
    </>
  );
}

function keptMs(text: string): number {
  try {
    return lifetime(text.trim()) ?? Infinity;
  } catch {
    // The server takes an empty text as forever, and says what is wrong with any other.
    return Infinity;
  }
}

function Confirmation({ before, amount, answer }: Question): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current!.showModal(), []);
  return (
    <dialog
      ref={dialog}
      class="figures"
      aria-label={t.deleteTitle}
      onClose={() => answer(dialog.current!.returnValue === "delete")}
    >
      <h2>{t.deleteTitle}</h2>
      <p>{t.deleteBody({ time: fullTime(before) })}</p>
      <Facts facts={(["sessions", "calls", "messages"] as const).map((name) => [t[name], count(amount[name])])} />
      <footer>
        <button type="button" class="button" onClick={() => dialog.current!.close()}>{t.cancel}</button>
        <button type="button" class="button destructive" onClick={() => dialog.current!.close("delete")}>
          {t.deleteAndSave}
        </button>
      </footer>
    </dialog>
  );
}
