/** The conversation in pages, of which only those near the window are loaded and drawn. */
import type { RefObject, VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Entry, SessionState } from "../../../../proto/gen/tma1/v1/replay_pb.ts";
import { pixels } from "../../../kit/pixels.ts";
import { Failure, Loaded } from "../../../kit/states.tsx";
import { type Route, route } from "../../../state/route.ts";
import { t } from "../strings.ts";
import { replayApi, useSessionData } from "../use_session.ts";
import { EntryView } from "./entry.tsx";

export interface Choice {
  kinds?: string[];
  failures?: boolean;
  agentId?: string;
  text?: string;
}

interface ListProps {
  session: SessionState;
  choice: Choice;
}

interface PageProps extends ListProps {
  offset: number;
  length: number;
  /** Where the moment that the URL names is, and what scrolls to it, once. */
  target?: { offset: number; arrive(element: Element): void };
  /** True while the reader is at the very end, and so wants to stay there. */
  following: RefObject<boolean>;
}

const PAGE_SIZE = 60;
const USUAL_ENTRY_HEIGHT = 52;
const NEAR = "2400px";
const END_LEEWAY = 48;

export function scrollToEnd(): void {
  scrollTo(0, document.documentElement.scrollHeight);
}

export function EntryList({ session, choice }: ListProps): VNode {
  const view = route.value;
  const { at, tool = "", message = "" } = view.params;
  const time = Math.min(8e12, Math.max(0, Math.floor(Number(at)) || 0));
  const find = time || tool || message ? { at: time, toolUseId: tool, messageId: message } : undefined;
  const data = useSessionData(session, async (request, options) => {
    return { ...await replayApi.getEntries(request, options), moment: JSON.stringify(find) };
  }, { ...choice, find });
  const reached = useRef<Route>(null);
  const following = useRef(false);
  useEffect(() => {
    const onScroll = (): void => {
      following.current = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - END_LEEWAY;
    };
    addEventListener("scroll", onScroll, { passive: true });
    return () => removeEventListener("scroll", onScroll);
  }, []);

  const narrowed = Object.values(choice).some((value) => value !== undefined);
  return (
    <Loaded
      data={data}
      height={400}
      isEmpty={({ total }) => total === 0}
      empty={narrowed ? t.noMatches : t.noConversation}
    >
      {({ total, found, moment }) => {
        const arrive = (element: Element): void => {
          if (reached.current === view || moment !== JSON.stringify(find)) return;
          [reached.current, following.current] = [view, false];
          element.scrollIntoView({ block: "start" });
        };
        return Array.from({ length: Math.ceil(total / PAGE_SIZE) }, (_, page) => {
          const offset = page * PAGE_SIZE;
          const holds = found !== undefined && Math.floor(found / PAGE_SIZE) === page;
          const own = {
            offset,
            length: Math.min(PAGE_SIZE, total - offset),
            target: holds ? { offset: found, arrive } : undefined,
          };
          return <Page key={page} {...own} session={session} choice={choice} following={following} />;
        });
      }}
    </Loaded>
  );
}

/** A page that is far away keeps the height that it last had. */
function Page(props: PageProps): VNode {
  const element = useRef<HTMLDivElement>(null);
  const [near, setNear] = useState(props.offset === 0);
  const height = useRef<number>(null);
  useLayoutEffect(() => {
    const observer = new IntersectionObserver((changes) => {
      const { isIntersecting, boundingClientRect } = changes.at(-1)!;
      if (element.current?.querySelector(".turn")) height.current = boundingClientRect.height;
      setNear(isIntersecting);
    }, { rootMargin: NEAR });
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, []);
  const gap = (
    <div class="entries-gap" style={pixels({ height: height.current ?? props.length * USUAL_ENTRY_HEIGHT })} />
  );
  return <div ref={element}>{near || props.target ? <Entries {...props} gap={gap} /> : gap}</div>;
}

function Entries({ session, choice, offset, length, target, following, gap }: PageProps & { gap: VNode }): VNode {
  const { value, error, reload } = useSessionData(session, replayApi.getEntries, { ...choice, offset, limit: length });
  const element = useRef<HTMLDivElement>(null);
  const entries = value?.entries;
  useKeptPlace(element, entries !== undefined);
  useLayoutEffect(() => {
    if (following.current) scrollToEnd();
  }, [entries?.length]);
  useLayoutEffect(() => {
    const marked = element.current?.querySelector('[aria-current="true"]');
    if (marked) target?.arrive(marked);
  });
  if (error !== undefined) return <Failure error={error} retry={reload} />;
  if (!entries) return <div ref={element} aria-busy>{gap}</div>;

  const loadWhole = async (at: number, signal: AbortSignal): Promise<Entry | undefined> => {
    const request = { ...choice, sessionId: session.head!.sessionId, offset: offset + at, limit: 1, whole: true };
    return (await replayApi.getEntries(request, { signal })).entries.find(({ id }) => id === entries[at]!.id);
  };
  return (
    <div ref={element}>
      {entries.map((entry, at) => (
        <EntryView
          key={entry.id}
          session={session}
          entry={entry}
          before={entries[at - 1]}
          current={target?.offset === offset + at}
          loadWhole={(signal) => loadWhole(at, signal)}
        />
      ))}
    </div>
  );
}

/** A page seldom has the height of its gap. If the reader is looking at what follows it, that stays where it is. */
function useKeptPlace(element: RefObject<HTMLElement | null>, loaded: boolean): void {
  const gap = useMemo(() => element.current?.getBoundingClientRect(), [loaded]);
  useLayoutEffect(() => {
    if (!gap || !element.current || gap.top >= 0 || gap.bottom >= innerHeight) return;
    scrollBy(0, element.current.getBoundingClientRect().bottom - gap.bottom);
  }, [gap]);
}
