import { Hono } from "hono";
import { isUserError } from "../shared/errors.ts";
import { log } from "../shared/log.ts";

/** An app whose failures are `{"error": "…"}`: 400 for a `UserError`, 500 for a fault of ours. */
export function jsonApp(): Hono {
  return new Hono()
    .notFound((c) => c.json({ error: `There is no route ${c.req.method} ${c.req.path}.` }, 404))
    .onError((error, c) => {
      if (isUserError(error)) return c.json({ error: error.message }, 400);
      log("error", "A request failed", { path: c.req.path, error: error.stack });
      return c.json({ error: error.message }, 500);
    });
}
