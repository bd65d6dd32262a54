/** With these, about one stranger in 100,000 is taken for a member by each full layer. */
const BITS_PER_MEMBER = 32;
const PROBES = 8;
const GROWTH = 3;

/**
 * A set of texts in little memory. It may claim a text that was never added, but never denies one that was.
 * When it is full it gains a larger layer, because it cannot add its members again.
 */
export class BloomFilter {
  #room: number;
  readonly #layers: Int32Array[];

  constructor(private capacity: number) {
    this.#room = capacity;
    this.#layers = [layerFor(capacity)];
  }

  add(text: string): void {
    if (this.#room === 0) {
      this.capacity *= GROWTH;
      this.#room = this.capacity;
      this.#layers.push(layerFor(this.capacity));
    }
    this.#room--;
    const words = this.#layers.at(-1)!;
    for (const probe of probesOf(text)) words[wordOf(probe, words)]! |= 1 << probe;
  }

  mayHave(text: string): boolean {
    const probes = probesOf(text);
    return this.#layers.some((words) => probes.every((probe) => words[wordOf(probe, words)]! & 1 << probe));
  }
}

function layerFor(members: number): Int32Array {
  return new Int32Array(Math.ceil(members * BITS_PER_MEMBER / 32));
}

/** A probe's lowest five bits choose the bit within this word, as a shift uses no others. */
function wordOf(probe: number, words: Int32Array): number {
  return probe % (32 * words.length) >>> 5;
}

function probesOf(text: string): number[] {
  let [start, stride] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    start = Math.imul(start ^ code, 0x01000193);
    stride = Math.imul((stride << 13 | stride >>> 19) + code, 0x85ebca6b);
  }
  const probes = [];
  for (let probe = 0; probe < PROBES; probe++) probes.push((start >>> 0) + probe * (stride >>> 0));
  return probes;
}
