import type { VNode } from "preact";
import { hrefWith, route } from "../state/route.ts";
import { strings } from "../state/strings.ts";

const t = strings({
  previous: ["Previous", "上一页", "Anterior"],
  next: ["Next", "下一页", "Siguiente"],
  page: ["Page {page}", "第 {page} 页", "Página {page}"],
  pageOf: ["Page {page} of {pages}", "第 {page} 页，共 {pages} 页", "Página {page} de {pages}"],
});

/** How many rows come before the page that the URL names. */
export function pageOffset(size: number): number {
  return (pageNumber() - 1) * size;
}

function pageNumber(): number {
  return Math.min(1e6, Math.max(1, Math.floor(Number(route.value.params.page)) || 1));
}

/** Steps through a list by the URL parameter `page`. Give `total`, or where that is unknown `hasMore`. */
export function Pager({ size, total, hasMore }: { size: number; total?: number; hasMore?: boolean }): VNode | null {
  const page = pageNumber();
  const pages = Math.ceil((total ?? 0) / size);
  const more = hasMore ?? page < pages;
  if (page === 1 && !more) return null;
  const link = (to: number, text: string): VNode => (
    <a
      class="button"
      href={hrefWith({ page: to > 1 ? to : undefined })}
      onClick={() => scrollTo(0, 0)}
    >
      {text}
    </a>
  );
  return (
    <div class="row pager">
      <span class="note">{page <= pages ? t.pageOf({ page, pages }) : t.page({ page })}</span>
      {page > 1 && link(page - 1, t.previous)}
      {more && link(page + 1, t.next)}
    </div>
  );
}
