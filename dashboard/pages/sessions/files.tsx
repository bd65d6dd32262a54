import type { VNode } from "preact";
import type { ToolStep } from "../../../proto/gen/tma1/v1/replay_pb.ts";
import { count, dayAndClock } from "../../kit/format.ts";
import { Panel } from "../../kit/panel.tsx";
import { Empty } from "../../kit/states.tsx";
import { type Column, numberColumn, Table } from "../../kit/table.tsx";
import { href } from "../../state/route.ts";
import type { ViewProps } from "./session.tsx";
import { t } from "./strings.ts";
import { shortPath, wentWrong } from "./use_session.ts";

interface TouchedFile extends Record<"edits" | "reads" | "failures" | "latest", number> {
  path: string;
}

export function FilesView({ session, timeline }: ViewProps): VNode {
  const uses = timeline.tools.filter(({ action }) => action === "read" || action === "edit")
    .flatMap((tool) => tool.paths.map((path) => ({ path: shortPath(session, path), tool })));
  const files = [...Map.groupBy(uses, ({ path }) => path)].map(([path, own]): TouchedFile => {
    const those = (meets: (tool: ToolStep) => boolean): number => own.filter(({ tool }) => meets(tool)).length;
    const done = (wanted: string): number => those(({ action, outcome }) => action === wanted && outcome === "ok");
    return { path, edits: done("edit"), reads: done("read"), failures: those(wentWrong), latest: own.at(-1)!.tool.ts };
  }).sort((a, b) => b.edits - a.edits || b.reads - a.reads);
  if (files.length === 0) return <Empty>{t.noFiles}</Empty>;

  const figure = (name: "edits" | "reads" | "failures"): Column<TouchedFile> =>
    numberColumn(t[name], (file) => file[name] || undefined, count);
  return (
    <Panel
      title={t.filesTouched}
      note={t.filesChanged({ count: files.filter(({ edits }) => edits).length, files: files.length })}
    >
      <Table<TouchedFile>
        label={t.filesTouched}
        rows={files}
        href={({ path }) => href(["sessions", session.head!.sessionId], { show: "tools", q: path })}
        columns={[
          {
            label: t.file,
            cell: ({ path }) => <code title={path}>{path}</code>,
            sortBy: ({ path }) => path,
            grow: true,
          },
          figure("edits"),
          figure("reads"),
          figure("failures"),
          numberColumn(t.lastUsed, ({ latest }) => latest, dayAndClock, { minor: true }),
        ]}
      />
    </Panel>
  );
}
