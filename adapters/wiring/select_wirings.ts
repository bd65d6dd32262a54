import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { UserError } from "../../shared/errors.ts";
import type { Environment } from "../../shared/paths.ts";
import { ADAPTERS } from "../registry.ts";
import type { Wiring } from "./wiring.ts";

const LOADERS = new Map(
  ADAPTERS.flatMap(({ agentSource, wiring }) => wiring ? [[wiringName(agentSource), wiring]] : []),
);

/** The agents that can be wired, as the command line names them. */
export const WIRING_NAMES: string[] = [...LOADERS.keys()];

/**
 * The wirings that a comma list names. `all` stands for those that `inAll` accepts.
 *
 * @throws {UserError} for an unknown name.
 */
export async function selectWirings(list: string, inAll: (wiring: Wiring) => boolean): Promise<Wiring[]> {
  const names = list.split(",").map((name) => wiringName(name.trim().toLowerCase()));
  const unknown = names.find((name) => name !== "all" && !LOADERS.has(name));
  if (unknown !== undefined) {
    throw new UserError(`There is no adapter "${unknown}" to set up. Choose from ${WIRING_NAMES.join(", ")} and all.`);
  }
  const selected: Wiring[] = [];
  for (const [name, load] of LOADERS) {
    if (!names.includes(name) && !names.includes("all")) continue;
    const { default: wiring } = await load();
    if (names.includes(name) || inAll(wiring)) selected.push(wiring);
  }
  return selected;
}

export function wiringName(agentSource: string): string {
  return agentSource.replaceAll("_", "-");
}

/** Whether an agent has run here, or is installed and could. */
export function isPresent(wiring: Wiring, env: Environment): boolean {
  const programs = Deno.build.os === "windows"
    ? [".exe", ".cmd"].map((end) => wiring.executable + end)
    : [wiring.executable];
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean);
  return existsSync(wiring.home(env)) ||
    folders.some((folder) => programs.some((name) => existsSync(join(folder, name))));
}
