import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Swatch } from "../../kit/agent.tsx";
import { Select } from "../../kit/controls.tsx";
import { cost, count, duration, fullTime } from "../../kit/format.ts";
import { Panel } from "../../kit/panel.tsx";
import { Empty } from "../../kit/states.tsx";
import { numberColumn, Table } from "../../kit/table.tsx";
import { Waterfall } from "../../kit/waterfall.tsx";
import { hrefWith, route, sessionHref, setParams } from "../../state/route.ts";
import { sumOf } from "../../state/use_bucketed.ts";
import type { ViewProps } from "./session.tsx";
import { t } from "./strings.ts";
import { type Turn, turnsOf } from "./turns.ts";
import { COLORS, stepsOf } from "./waterfall_steps.ts";

const LEGEND = ["request", "untimed", "tool", "subagent"] as const;

export function WaterfallView({ session, timeline }: ViewProps): VNode {
  const { turn: asked, step: stepId, at } = route.value.params;
  const turns = useMemo(() => turnsOf(timeline), [timeline]);
  // Without a choice it is the turn of the moment in the URL, or the one that is under way, or the first.
  const usual = turns.findLastIndex(({ start }) => start <= (Number(at) || (session.live ? Infinity : 0)));
  const number = asked === "all" ? 0 : turns[Number(asked) - 1] ? Number(asked) : Math.max(0, usual) + 1;
  const turn = turns[number - 1];
  const steps = useMemo(() => stepsOf(session, turn ? [turn] : turns), [turns, turn, t.request]);
  if (turns.length === 0) return <Empty>{t.noSteps}</Empty>;

  const step = steps.find(({ id }) => id === stepId);
  const textOf = ({ prompt }: Turn): string => prompt?.text ?? t.beforePrompts;
  const actions = turns.length > 1 && (
    <Select
      label={t.turn}
      value={number}
      options={[
        [0, t.allTurns],
        ...turns.map((one, at) => [at + 1, `${at + 1}. ${textOf(one).slice(0, 60)}`] as const),
      ]}
      onChange={(turn) => setParams({ turn: turn || "all" })}
    />
  );
  return (
    <>
      <Panel title={t.waterfallTab} note={!turn && turns.length > 1 && t.pausesLeftOut} actions={actions}>
        <Waterfall
          key={number}
          label={t.waterfallTab}
          steps={steps}
          selected={stepId}
          onSelect={(step) => setParams({ step }, { replace: true })}
          height={442}
        />
        <div class="row step-detail">
          {step
            ? (
              <>
                <span class="cut">
                  <b>{step.label}</b> {step.detail}
                </span>
                <span class="note">{fullTime(step.ts)}</span>
                <a class="button" href={sessionHref(session.head!.sessionId, step.ts, step)}>{t.showInConversation}</a>
              </>
            )
            : LEGEND.filter((kind) => steps.some(({ color }) => color === COLORS[kind])).map((kind) => (
              <span key={kind} class="note with-icon">
                <Swatch color={COLORS[kind]} /> {t[kind]}
              </span>
            ))}
        </div>
      </Panel>
      <Panel title={t.turns}>
        <Table<Turn>
          label={t.turns}
          rows={turns}
          limit={10}
          href={(one) => hrefWith({ turn: turns.indexOf(one) + 1 })}
          columns={[
            { label: t.prompt, cell: textOf, grow: true },
            numberColumn(t.duration, ({ start, end }) => end - start, duration),
            numberColumn(t.requests, ({ calls }) => calls.filter(({ error }) => !error).length, count, { minor: true }),
            numberColumn(t.toolCalls, ({ tools }) => tools.length, count, { minor: true }),
            numberColumn(t.permissions, ({ permissions }) => permissions.length || undefined, count, { minor: true }),
            numberColumn(t.cost, ({ calls }) => sumOf(calls, ({ costUsd }) => costUsd), cost),
          ]}
        />
      </Panel>
    </>
  );
}
