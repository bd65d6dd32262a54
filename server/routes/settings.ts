import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { CurrentSettingsSchema } from "../../proto/gen/tma1/v1/settings_pb.ts";
import { UserError } from "../../shared/errors.ts";
import { SettingsEditor } from "../api/settings_service.ts";
import type { Daemon } from "../daemon.ts";
import { bodyOf, plain } from "../plain_json.ts";

const MAX_BYTES = 64 << 10;
/** What an answer only reports, so that a script can change one and send it back. */
const REPORTED = ["llm_api_key_set", "llm_api_key_hint", "env_overrides", "rules", "default_models", "path"];

/** The settings as plain JSON, for scripts. */
export function settingsRoutes(daemon: Daemon): Hono {
  const editor = new SettingsEditor(daemon);
  const limit = bodyLimit({ maxSize: MAX_BYTES, onError: (c) => c.json({ error: "The body is too large." }, 413) });
  return new Hono()
    .get("/api/settings", () => Response.json(plain(CurrentSettingsSchema, editor.getSettings())))
    .post("/api/settings", limit, async (c) => {
      const given = Object.entries(await bodyOf(c)).filter(([key]) => !REPORTED.includes(key));
      const values = Object.fromEntries(given.map(([key, value]) => {
        if ([value].flat().some((part) => part instanceof Object)) throw new UserError(`"${key}" cannot be an object.`);
        return [key, String(value ?? "")];
      }));
      return Response.json(plain(CurrentSettingsSchema, await editor.updateSettings({ values })));
    });
}
