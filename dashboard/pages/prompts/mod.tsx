import "./prompts.css";
import type { VNode } from "preact";
import { PromptService } from "../../../proto/gen/tma1/v1/prompts_pb.ts";
import { Tabs } from "../../kit/controls.tsx";
import { compact, cost, count, percent } from "../../kit/format.ts";
import { Stat, Stats } from "../../kit/stat.tsx";
import { Loaded, NothingMatches } from "../../kit/states.tsx";
import { api } from "../../state/api.ts";
import { filter } from "../../state/filter.ts";
import { paramOf } from "../../state/route.ts";
import { useData } from "../../state/use_data.ts";
import { PromptList } from "./list.tsx";
import { Overview } from "./overview.tsx";
import { correctedShare, mean, meanScore } from "./scores.ts";
import { t } from "./strings.ts";

export default function Prompts(): VNode {
  const tab = paramOf("tab", ["overview", "prompts"]);
  const data = useData(api(PromptService).scorePrompts, { filter: filter.value });
  const reviewer = useData(api(PromptService).getReviewer, {}).value;
  return (
    <Loaded data={data} height={480} isEmpty={({ prompts }) => prompts.length === 0} empty={<NothingMatches />}>
      {({ prompts, truncated }) => (
        <>
          <Stats>
            <Stat label={t.scored} value={prompts.length} format={count} />
            <Stat label={t.average} value={meanScore(prompts)} format={count} />
            <Stat label={t.correctedShare} value={correctedShare(prompts)} format={percent} />
            <Stat
              label={t.perSession}
              value={prompts.length / new Set(prompts.map(({ sessionId }) => sessionId)).size}
              format={compact}
            />
            <Stat label={t.costEach} value={mean(prompts, ({ costUsd }) => costUsd)} format={cost} />
          </Stats>
          <Tabs label={t.view} param="tab" value={tab} options={[["overview", t.overview], ["prompts", t.prompts]]} />
          <p class="note">{t.heuristics} {truncated && t.latestOnly}</p>
          {tab === "overview"
            ? <Overview prompts={prompts} truncated={truncated} reviewer={reviewer} />
            : <PromptList prompts={prompts} reviewer={reviewer} />}
        </>
      )}
    </Loaded>
  );
}
