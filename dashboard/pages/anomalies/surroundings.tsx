import type { VNode } from "preact";
import { type FinishedBuild, SurroundingsService } from "../../../proto/gen/tma1/v1/surroundings_pb.ts";
import { Feed } from "../../kit/feed.tsx";
import { duration } from "../../kit/format.ts";
import { labelOf } from "../../kit/label_of.ts";
import { Badge, Time } from "../../kit/marks.tsx";
import { DataPanel } from "../../kit/panel.tsx";
import { api } from "../../state/api.ts";
import { filter } from "../../state/filter.ts";
import { useData } from "../../state/use_data.ts";
import { changeTypes, t } from "./strings.ts";

export function Surroundings(): VNode {
  const { listBuilds, listOutsideChanges } = api(SurroundingsService);
  const builds = useData(listBuilds, { filter: filter.value });
  const changes = useData(listOutsideChanges, { filter: filter.value });
  return (
    <div class="stack surroundings">
      <DataPanel title={t.builds} data={builds} isEmpty={({ builds }) => builds.length === 0} empty={t.noBuilds}>
        {({ builds }) => <Feed items={builds} limit={4}>{(build) => <Build build={build} />}</Feed>}
      </DataPanel>
      <DataPanel title={t.changes} data={changes} isEmpty={({ changes }) => changes.length === 0} empty={t.noChanges}>
        {({ changes }) => (
          <Feed items={changes} limit={5}>
            {({ ts, project, changeType, subject }) => (
              <p class="headline" title={`${project}: ${subject}`}>
                <Badge>{labelOf(changeTypes, changeType)}</Badge>
                <code class="cut">{subject}</code>
                <span class="note">
                  <Time at={ts} />
                </span>
              </p>
            )}
          </Feed>
        )}
      </DataPanel>
    </div>
  );
}

function Build({ build: { ts, project, command, exitCode, durationMs, error } }: { build: FinishedBuild }): VNode {
  return (
    <>
      <p class="headline">
        <Badge tone={exitCode ? "bad" : "good"}>{exitCode ? t.exit({ code: String(exitCode) }) : t.passed}</Badge>
        <code class="cut" title={command}>{command}</code>
        <span class="note">
          <Time at={ts} />
        </span>
      </p>
      <p class="note cut" title={error}>{[project, duration(durationMs), error].filter(Boolean).join(" · ")}</p>
    </>
  );
}
