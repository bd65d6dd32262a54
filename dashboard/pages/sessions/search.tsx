import type { ComponentChildren, VNode } from "preact";
import { SearchService, type SessionHits, type Snippet } from "../../../proto/gen/tma1/v1/search_pb.ts";
import { Agent } from "../../kit/agent.tsx";
import { Notice, Time } from "../../kit/marks.tsx";
import { pageOffset, Pager } from "../../kit/pager.tsx";
import { Loaded, NothingMatches } from "../../kit/states.tsx";
import { api } from "../../state/api.ts";
import { filter } from "../../state/filter.ts";
import { sessionHref } from "../../state/route.ts";
import { useData } from "../../state/use_data.ts";
import { t } from "./strings.ts";

const PAGE_SIZE = 15;

export function SearchResults({ query }: { query: string }): VNode {
  const request = { query, filter: filter.value, offset: pageOffset(PAGE_SIZE), limit: PAGE_SIZE };
  const data = useData(api(SearchService).search, request);
  return (
    <>
      {data.value?.incomplete && <Notice>{t.stillIndexing}</Notice>}
      <Loaded data={data} height={320} isEmpty={({ sessions }) => sessions.length === 0} empty={<NothingMatches />}>
        {({ sessions, matchMode }) => (
          <>
            {matchMode === "substring" && <p class="note">{t.partsOfWords}</p>}
            {sessions.map((hits) => <Hits key={hits.head!.sessionId} hits={hits} />)}
          </>
        )}
      </Loaded>
      <Pager size={PAGE_SIZE} hasMore={!!data.value?.hasMore} />
    </>
  );
}

function Hits({ hits: { head, hitCount, moreHits, snippets } }: { hits: SessionHits }): VNode {
  const { sessionId, title, agentSource, project, lastActivityAt } = head!;
  return (
    <article class="panel search-hits">
      <header>
        <h2 class="cut">
          <a href={sessionHref(sessionId)}>{title ?? sessionId}</a>
        </h2>
        <div class="actions note">
          <Agent source={agentSource} />
          <span>{project}</span>
          <Time at={lastActivityAt} />
          <span>{(moreHits ? t.manyMatches : t.matches)({ count: hitCount })}</span>
        </div>
      </header>
      {snippets.map((snippet) => (
        <a key={snippet.messageId} href={sessionHref(sessionId, snippet.ts, snippet)}>
          <span class="note cut">{speakerOf(snippet)}</span>
          <span>{highlighted(snippet)}</span>
        </a>
      ))}
    </article>
  );
}

function speakerOf({ toolName, messageType }: Snippet): string {
  return toolName ?? { user: t.prompt, assistant: t.answer, thinking: t.thinking }[messageType] ?? t.tool;
}

function highlighted({ text, highlights }: Snippet): ComponentChildren {
  const parts = highlights.map(({ start, end }, at) => [
    text.slice(highlights[at - 1]?.end ?? 0, start),
    <mark key={start}>{text.slice(start, end)}</mark>,
  ]);
  return [parts, text.slice(highlights.at(-1)?.end ?? 0)];
}
