import { resolve } from "node:path";
import { resolveProject } from "../shared/project/mod.ts";

/** What `--project` names: for a folder that exists, such as `.`, its project's key. A name or a key stays as it is. */
export async function projectNamed(text: string): Promise<string> {
  const isPath = /^(?:\.\.?(?:$|[\\/])|\/|[A-Z]:[\\/])/i.test(text);
  const exists = isPath && await Deno.stat(text).then(() => true, () => false);
  return exists ? (await resolveProject(resolve(text))).key : text;
}
