/** The text that `strings` has for a name from the server, or else the name. */
export function labelOf(texts: object, name: string): string {
  return Object.hasOwn(texts, name) ? Reflect.get(texts, name) : name;
}
