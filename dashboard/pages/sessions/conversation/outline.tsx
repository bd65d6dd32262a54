import type { VNode } from "preact";
import type { Mark, SessionState } from "../../../../proto/gen/tma1/v1/replay_pb.ts";
import { navigate, route, sessionHref } from "../../../state/route.ts";
import { useShortcut } from "../../../state/use_shortcut.ts";
import { t } from "../strings.ts";
import { replayApi, timeIn, useSessionData } from "../use_session.ts";

/** What the person asked, to jump by. J and K go to the next prompt and the previous one. */
export function Outline({ session }: { session: SessionState }): VNode | null {
  const prompts = useSessionData(session, replayApi.listPrompts, {}).value?.prompts ?? [];
  const linkTo = ({ ts, id }: Mark): string => sessionHref(session.head!.sessionId, ts, { messageId: id });
  useShortcut(["j", "k"], (key) => {
    const here = timeInSight();
    const target = key === "j" ? prompts.find(({ ts }) => ts > here) : prompts.findLast(({ ts }) => ts < here);
    if (target) navigate(linkTo(target), { replace: true });
  });
  // A link to the URL that is already open would do nothing.
  const again = ({ currentTarget }: MouseEvent): void => {
    if ((currentTarget as HTMLAnchorElement).hash === location.hash) navigate(location.hash);
  };
  if (prompts.length === 0) return null;
  return (
    <aside aria-label={t.prompts}>
      <h3 class="note">
        {t.prompts}
        <span>
          <kbd>J</kbd>
          <kbd>K</kbd>
        </span>
      </h3>
      {prompts.map((prompt) => (
        <a
          key={prompt.id}
          href={linkTo(prompt)}
          aria-current={prompt.id === route.value.params.message}
          onClick={again}
        >
          <time class="note">{timeIn(session, prompt.ts)}</time>
          <span class="cut" title={prompt.text}>{prompt.text}</span>
        </a>
      ))}
    </aside>
  );
}

/** Of the marked entry if it is in sight, and else of the first that is. */
function timeInSight(): number {
  const seen = [...document.querySelectorAll<HTMLElement>(".turn")].filter((entry) => {
    const { top, bottom } = entry.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });
  return Number((seen.find(({ ariaCurrent }) => ariaCurrent === "true") ?? seen[0])?.dataset.ts ?? 0);
}
