/** A value as a table shows it: nothing for null, and JSON for a list or an object. */
export function cellText(value: unknown): string {
  if (value === null || value === undefined) return "";
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}
