/** @returns nothing for a file that cannot be read. */
export function readOptional(path: string): Promise<string | undefined> {
  return Deno.readFile(path).then((bytes) => new TextDecoder().decode(bytes), () => undefined);
}
