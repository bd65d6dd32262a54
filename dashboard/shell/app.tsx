import type { VNode } from "preact";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { ChoicesService } from "../../proto/gen/tma1/v1/choices_pb.ts";
import { Empty, Failure, Loaded } from "../kit/states.tsx";
import type { Page } from "../pages/page.ts";
import { PAGES } from "../pages/registry.ts";
import { api } from "../state/api.ts";
import { choices } from "../state/filter.ts";
import { href, route } from "../state/route.ts";
import { useData } from "../state/use_data.ts";
import { FilterBar } from "./filter_bar.tsx";
import { Nav } from "./nav.tsx";
import { t } from "./strings.ts";

export function App(): VNode {
  const [id = PAGES[0]!.id, ...path] = route.value.path;
  const page = PAGES.find((page) => page.id === id);
  const title = page?.title() ?? t.notFound;
  const view = [id, ...path].join("/");
  const main = useRef<HTMLElement>(null);
  useEffect(() => void (document.title = `${title} · tma1`), [title]);
  useEffect(() => void scrollTo(0, 0), [view]);

  return (
    <div class="app">
      <Nav current={page} skip={() => main.current!.focus()} />
      <main ref={main} tabIndex={-1}>
        <header class="top">
          <h1>{path.length > 0 ? <a href={href([id])}>{title}</a> : title}</h1>
          {page && path.length === 0 && <FilterBar fields={page.filters} />}
        </header>
        <Content view={view}>
          {page ? <PageView key={view} page={page} path={path} /> : <Empty>{t.notFound}</Empty>}
        </Content>
      </main>
    </div>
  );
}

/** Loads `choices` afresh for each view, and holds the first one back until they are known. */
function Content({ view, children }: { view: string; children: VNode }): VNode {
  const data = useData(async (_, options) => {
    choices.value = await api(ChoicesService).getChoices({}, options);
  }, view);
  return (
    <div class="content" aria-busy={data.loading}>
      {choices.value ? children : <Loaded data={data} height={320}>{() => null}</Loaded>}
    </div>
  );
}

function PageView({ page, path }: { page: Page; path: string[] }): VNode {
  const { value: module, error } = useData(page.load, {}, { refreshes: false });
  const [fault] = useErrorBoundary((fault) => console.error(fault));
  // After an upgrade the page's script has another name, which only a reload finds.
  if (error ?? fault) return <Failure error={error ?? fault} retry={() => location.reload()} />;
  return module ? <module.default path={path} /> : <div aria-busy />;
}
