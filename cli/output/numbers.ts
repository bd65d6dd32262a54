/** As `1,234.50`. `Intl` takes longer to load than the table takes to print. */
export function grouped(value: number, decimals = 0): string {
  return value.toFixed(decimals).replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ",");
}

export function dollars(usd: number): string {
  return `$${grouped(usd, usd > 0 && usd < 0.01 ? 4 : 2)}`;
}

/** As `1 call` or `1,234 calls`. */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}
