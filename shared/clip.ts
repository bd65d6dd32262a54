const ELLIPSIS = "…";

/** The start of `text`, in at most `max` UTF-16 units, with a mark if something was cut. */
export function clipText(text: string, max: number): string {
  return text.length <= max ? text : text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, "") + ELLIPSIS;
}

/** `value` with its longest strings and lists cut until its JSON takes at most `max` units, so that it stays JSON. */
export function clipJson(value: unknown, max: number): unknown {
  const whole = JSON.stringify(value) ?? "";
  if (whole.length <= max) return value;
  for (let each = max >> 1; each >= 16; each >>= 1) {
    const text = JSON.stringify(value, (_, part) => {
      if (typeof part === "string") return clipText(part, each);
      return Array.isArray(part) ? part.slice(0, each >> 3) : part;
    });
    if (text.length <= max) return JSON.parse(text);
  }
  // Each unit may double when it is escaped again.
  return clipText(whole, (max >> 1) - 2);
}
