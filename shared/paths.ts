import { homedir } from "node:os";
import { isAbsolute, join, relative, resolve, sep } from "node:path";

export type Environment = Record<string, string | undefined>;

export function homeDir(env: Environment): string {
  return (Deno.build.os === "windows" ? env.USERPROFILE : env.HOME) || homedir();
}

/** The folder that `variable` names, else `fallback` in the user's home. */
export function stateDir(env: Environment, variable: string, fallback: string): string {
  const named = env[variable]?.replace(/^~(?=$|[\\/])/, () => homeDir(env));
  return named ? resolve(named) : join(homeDir(env), fallback);
}

/** Whether `path` is `folder` or lies below it, by name: links are not followed. */
export function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}
