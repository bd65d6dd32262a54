import { Buffer } from "node:buffer";
import { createCipheriv, hash } from "node:crypto";

const ZEROS = new Uint8Array(1 << 16);

/** The same seed always gives the same draws. They are a cipher's key stream, which never repeats. */
export class Random {
  readonly #stream;
  #bytes = Buffer.alloc(0);
  #at = 0;

  constructor(seed: number) {
    this.#stream = createCipheriv("aes-256-ctr", hash("sha256", String(seed), "buffer"), new Uint8Array(16));
  }

  /** From 0 up to but not including 1. */
  fraction(): number {
    const at = this.#take(4);
    return this.#bytes.readUInt32LE(at) / 2 ** 32;
  }

  /** Both ends included. */
  between(min: number, max: number): number {
    return min + Math.floor(this.fraction() * (max - min + 1));
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)]!;
  }

  /** Favours the first items, as a language favours a few of its words. */
  pickCommon<Item>(items: readonly Item[]): Item {
    return items[Math.floor((items.length + 1) ** this.fraction()) - 1]!;
  }

  /** Mostly near `median`, with a long tail up to `max`. */
  size(median: number, max: number): number {
    const normal = Math.sqrt(-2 * Math.log(1 - this.fraction())) * Math.cos(2 * Math.PI * this.fraction());
    return Math.min(max, Math.ceil(median * Math.exp(1.2 * normal)));
  }

  token(length: number, encoding: "hex" | "base64" | "base64url" = "hex"): string {
    const at = this.#take(length);
    return this.#bytes.toString(encoding, at, at + length).slice(0, length);
  }

  /** With a time, the id is of version 7 and sorts by it. */
  uuid(time?: number): string {
    const start = time === undefined ? `${this.token(12)}4` : `${time.toString(16).padStart(12, "0")}7`;
    return `${start}${this.token(3)}a${this.token(15)}`.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  }

  #take(count: number): number {
    if (this.#at + count > this.#bytes.length) [this.#bytes, this.#at] = [this.#stream.update(ZEROS), 0];
    return (this.#at += count) - count;
  }
}
