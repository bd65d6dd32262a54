import "./agents.css";
import { Pause, Play } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { IconButton, Select } from "../../kit/controls.tsx";
import { fullTime } from "../../kit/format.ts";
import { Panel } from "../../kit/panel.tsx";
import { Empty } from "../../kit/states.tsx";
import { route, sessionHref, setParams } from "../../state/route.ts";
import { AgentTree } from "./agent_tree.tsx";
import type { ViewProps } from "./session.tsx";
import { t } from "./strings.ts";
import { startOf } from "./turns.ts";

const STEP_MS = 320;
const SPEEDS = [1, 4, 16];

/** The threads as they stood at one moment. A replay goes from event to event, so that no pause has to be sat out. */
export function AgentsView({ session, timeline }: ViewProps): VNode {
  const moments = useMemo(() => momentsOf({ session, timeline }), [timeline, session.subagents]);
  const last = moments.length - 1;
  const named = Number(route.value.params.at);
  const saved = named ? Math.max(0, moments.findLastIndex((moment) => moment <= named)) : last;
  /** The position while it moves. The URL gets it once it rests. */
  const [moving, setMoving] = useState<number>();
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(1);
  const position = Math.min(moving ?? saved, last);

  function rest(at: number): void {
    setPlaying(false);
    setMoving(undefined);
    setParams({ at: at < last ? moments[at] : undefined, tool: undefined, message: undefined }, { replace: true });
  }
  function play(): void {
    setMoving(position < last ? position : 0);
    setPlaying(true);
  }
  useEffect(() => {
    if (!playing) return;
    const timer = setTimeout(() => position < last ? setMoving(position + 1) : rest(last), STEP_MS / speed);
    return () => clearTimeout(timer);
  }, [playing, position, speed]);
  if (moments.length === 0) return <Empty>{t.noSteps}</Empty>;

  const at = moments[position]!;
  const label = playing ? t.pause : t.play;
  return (
    <Panel title={t.agentsTab} note={session.subagents.length === 0 && t.noSubagents}>
      <div class="row scrubber">
        <IconButton look="primary" label={label} onClick={playing ? () => rest(position) : play}>
          {playing ? <Pause aria-hidden /> : <Play aria-hidden />}
        </IconButton>
        <input
          type="range"
          aria-label={t.moment}
          aria-valuetext={fullTime(at)}
          max={last}
          value={position}
          onInput={({ currentTarget }) => setMoving(currentTarget.valueAsNumber)}
          onChange={({ currentTarget }) => rest(currentTarget.valueAsNumber)}
        />
        <a class="numeric" href={sessionHref(session.head!.sessionId, at)} title={t.showInConversation}>
          {fullTime(at)}
        </a>
        <Select label={t.speed} value={speed} options={SPEEDS.map((one) => [one, `${one}×`])} onChange={setSpeed} />
        {session.live && (
          <button
            type="button"
            class={position === last ? "button active" : "button"}
            onClick={() => rest(last)}
          >
            {t.live}
          </button>
        )}
      </div>
      <AgentTree session={session} timeline={timeline} at={at} over={position === last && !session.live} />
    </Panel>
  );
}

function momentsOf({ session, timeline: { calls, tools, prompts } }: ViewProps): number[] {
  const times = [
    ...prompts.map(({ ts }) => ts),
    ...calls.flatMap((call) => [startOf(call), call.ts]),
    ...tools.flatMap(({ ts, endedAt = ts }) => [ts, endedAt]),
    ...session.subagents.flatMap(({ startedAt, lastActivityAt }) => [startedAt, lastActivityAt]),
  ];
  return [...new Set(times)].sort((a, b) => a - b);
}
