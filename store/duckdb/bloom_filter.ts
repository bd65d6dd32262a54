/** With these, about one stranger in 100,000 is taken for a member once the filter is full. */
const BITS_PER_MEMBER = 32;
const PROBES = 8;

/** A set of texts in little memory. It may claim a text that was never added, but never denies one that was. */
export class BloomFilter {
  #added = 0;
  readonly #words: Int32Array;

  constructor(private readonly capacity: number) {
    this.#words = new Int32Array(Math.ceil(capacity * BITS_PER_MEMBER / 32));
  }

  /** Past its capacity it is wrong ever more often. */
  get isFull(): boolean {
    return this.#added > this.capacity;
  }

  add(text: string): void {
    this.#added++;
    for (const bit of this.#bitsOf(text)) this.#words[bit >>> 5]! |= 1 << bit;
  }

  mayHave(text: string): boolean {
    return this.#bitsOf(text).every((bit) => this.#words[bit >>> 5]! & 1 << bit);
  }

  #bitsOf(text: string): number[] {
    let [start, stride] = [0x811c9dc5, 0x9e3779b9];
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      start = Math.imul(start ^ code, 0x01000193);
      stride = Math.imul((stride << 13 | stride >>> 19) + code, 0x85ebca6b);
    }
    const bits = [];
    for (let probe = 0; probe < PROBES; probe++) {
      bits.push(((start >>> 0) + probe * (stride >>> 0)) % (32 * this.#words.length));
    }
    return bits;
  }
}
