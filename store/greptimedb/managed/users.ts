import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { UserError } from "../../../shared/errors.ts";
import type { Address, Login } from "../address.ts";

const READER = "reader";
const WRITER = "tma1";

/** GreptimeDB's file of users. It is written once, with new passwords. @throws {UserError} if it lacks one of ours. */
export function managedUsers(dataDir: string): { path: string; logins: Pick<Address, "writer" | "reader"> } {
  const path = join(dataDir, "config", "greptimedb_users");
  if (!existsSync(path)) {
    const password = (): string => randomBytes(24).toString("hex");
    Deno.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(path, `${WRITER}:rw=${password()}\n${READER}:ro=${password()}\n`, { mode: 0o600 });
  }
  const lines = Deno.readTextFileSync(path).split("\n").map((line) => line.trim());
  // The mode must be exact, because GreptimeDB takes any word that it does not know for read-write.
  function login(user: string, mode: string): Login {
    const [name, password, ...more] = lines.findLast((line) => line.split(/[:=]/)[0] === user)?.split("=") ?? [];
    if (name === `${user}:${mode}` && password && more.length === 0) return { user, password };
    throw new UserError(`${path} must have a line ${user}:${mode}=<password>. Delete the file to get new passwords.`);
  }
  return { path, logins: { writer: login(WRITER, "rw"), reader: login(READER, "ro") } };
}
