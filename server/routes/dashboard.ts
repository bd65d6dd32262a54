import { Hono } from "hono";
import { getMimeType } from "hono/utils/mime";
import { PACKAGE_ROOT } from "../../shared/installation.ts";

const BUNDLE = new URL("dist/dashboard/", PACKAGE_ROOT);

/** The page may load and call nothing but this server, so recorded text cannot run or phone home. */
const POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; " +
  "frame-ancestors 'none'";

export function dashboardRoutes(): Hono {
  return new Hono().on("GET", ["/", "/assets/:file{[\\w-]+\\.\\w+}"], async (c) => {
    const file = c.req.param("file");
    const name = file === undefined ? "index.html" : `assets/${file}`;
    const content = await Deno.readFile(new URL(name, BUNDLE)).catch(() => undefined);
    if (!content) return file ? c.notFound() : c.text("The dashboard is not built. Run: deno task bundle", 404);
    return c.body(content, 200, {
      "content-type": getMimeType(name) ?? "application/octet-stream",
      // An asset's name holds a hash of its content.
      "cache-control": file ? "max-age=31536000, immutable" : "no-cache",
      "content-security-policy": POLICY,
      "referrer-policy": "no-referrer",
      "x-content-type-options": "nosniff",
    });
  });
}
