import { Hono } from "hono";
import { messageOf } from "../../shared/errors.ts";
import type { DatabaseServer } from "../../store/engine.ts";

/** Every route of GreptimeDB's Prometheus API. None of them writes. */
const ROUTE = /^(?:query|query_range|labels|series|format_query|parse_query|status\/buildinfo|label\/\w+\/values)$/;

/** `/api/prom/query_range` and the rest. `/api/prom` also works as the address of a Prometheus server. */
export function promRoutes(server: DatabaseServer | undefined): Hono {
  return new Hono().on(["GET", "POST"], "/api/prom/*", async (c) => {
    if (!server) return c.json({ error: "PromQL needs GreptimeDB. Set TMA1_STORAGE=greptimedb." }, 501);
    const route = c.req.path.replace(/^\/api\/prom\/(?:api\/v1\/)?/, "");
    if (!ROUTE.test(route)) return c.notFound();
    const [query, form] = [new URL(c.req.url).searchParams, new URLSearchParams(await c.req.text())];
    // It would name another database than ours.
    for (const parameters of [query, form]) parameters.delete("db");
    try {
      const { method } = c.req;
      const answer = await server.prometheus(`${route}?${query}`, { method, body: method === "POST" ? form : null });
      return new Response(await answer.bytes(), {
        status: answer.status,
        headers: { "content-type": "application/json" },
      });
    } catch (error) {
      return c.json({ status: "error", errorType: "unavailable", error: messageOf(error) }, 502);
    }
  });
}
