import "./conversation.css";
import { ArrowDownToLine, ArrowUpToLine } from "lucide-preact";
import type { VNode } from "preact";
import type { SessionState } from "../../../../proto/gen/tma1/v1/replay_pb.ts";
import { IconButton, SearchField, Tabs } from "../../../kit/controls.tsx";
import { paramOf, route } from "../../../state/route.ts";
import { chosenThread, ThreadSelect } from "../marks.tsx";
import { t } from "../strings.ts";
import { type Choice, EntryList, scrollToEnd } from "./entry_list.tsx";
import { Outline } from "./outline.tsx";

const SHOWN = ["everything", "dialogue", "thinking", "tools", "failures"] as const;
const CHOICES: Record<(typeof SHOWN)[number], Choice> = {
  everything: {},
  dialogue: { kinds: ["prompt", "answer", "compaction"] },
  thinking: { kinds: ["prompt", "thinking"] },
  tools: { kinds: ["tool"] },
  failures: { failures: true },
};

export function Conversation({ session }: { session: SessionState }): VNode {
  const shown = paramOf("show", SHOWN);
  const choice = { ...CHOICES[shown], agentId: chosenThread(), text: route.value.params.q?.trim() };
  return (
    <div class="conversation">
      <section class="panel" aria-label={t.conversationTab}>
        <header>
          <Tabs small label={t.show} param="show" value={shown} options={SHOWN.map((one) => [one, t[one]])} />
          <ThreadSelect session={session} all />
          <div class="actions">
            <SearchField label={t.findHere} param="q" />
            <IconButton label={t.toStart} onClick={() => scrollTo(0, 0)}>
              <ArrowUpToLine aria-hidden />
            </IconButton>
            <IconButton label={t.toEnd} onClick={scrollToEnd}>
              <ArrowDownToLine aria-hidden />
            </IconButton>
          </div>
        </header>
        <EntryList key={JSON.stringify(choice)} session={session} choice={choice} />
      </section>
      <Outline session={session} />
    </div>
  );
}
