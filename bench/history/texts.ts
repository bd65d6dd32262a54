import type { Random } from "./random.ts";

const COMMON_WORDS = (
  "the to a of and in is for that it this with not error test file value result name type data user request config " +
  "list item index path state cache query token event order price client server response handler option message " +
  "count total build parse update create delete check load save render route session timeout retry stream buffer"
).split(" ");
const SYLLABLES = "ba con de er fi gra hu in jo ka li mo ne or pa qui re sto tu un ve wa ex ys zo ment tion al".split(
  " ",
);
const VOCABULARY = 30_000;
/** Each is far more than a compressor's window, so that reuse of a stock makes the history no easier to store. */
const STOCK_CHARS = { code: 16 << 20, prose: 4 << 20 };

/** Made-up code, prose and command output, about as varied and as compressible as the real thing. */
export class Texts {
  readonly #words: string[];
  readonly #code: string;
  readonly #prose: string;

  /** @param bytes of the whole history. A small one needs no more stock than that. */
  constructor(private readonly random: Random, bytes: number) {
    const madeUp = (): string => Array.from({ length: random.between(2, 4) }, () => random.pick(SYLLABLES)).join("");
    this.#words = [...COMMON_WORDS, ...Array.from({ length: VOCABULARY }, madeUp)];
    this.#code = fill(Math.min(bytes, STOCK_CHARS.code), () => this.#module());
    this.#prose = fill(Math.min(bytes, STOCK_CHARS.prose), () => this.#sentence() + (random.chance(0.2) ? "\n" : ""));
  }

  word(): string {
    return this.random.pickCommon(this.#words);
  }

  path(): string {
    return `src/${this.word()}/${this.word()}_${this.word()}.ts`;
  }

  code(chars: number): string {
    return this.#excerpt(this.#code, chars);
  }

  prose(chars: number): string {
    return this.#excerpt(this.#prose, chars);
  }

  /** What a search prints. */
  matches(chars: number): string {
    return fill(chars, () => {
      const path = this.path();
      return this.code(200).split("\n").map((line) => `${path}:${this.random.between(1, 900)}:${line}`).join("\n");
    });
  }

  /** A command and what it prints. */
  command(chars: number): { command: string; output: string } {
    const { random } = this;
    const suite = this.path();
    const [command, line] = random.pick<[string, () => string]>([
      [`npm test -- ${suite}`, () => `  ✓ ${suite} › ${this.#phrase(4)} (${random.size(8, 900)} ms)`],
      ["npm run build", () => `${this.path()}(${random.between(1, 400)},7): warning TS6133: ${this.#phrase(5)}`],
      ["git log --oneline", () => `${random.token(7)} ${this.#phrase(6)}`],
      [`git diff ${suite}`, () => `@@ -${random.between(1, 500)},7 @@\n${this.code(500).replace(/^/gm, "+")}`],
      [`cat ${suite}`, () => this.code(chars)],
      [
        `tail -n 500 logs/${this.word()}.log`,
        () =>
          `{"level":"info","request":"${random.token(16)}","ms":${random.size(20, 9000)},"msg":"${this.#phrase(3)}"}`,
      ],
    ]);
    return { command, output: fill(chars, line) };
  }

  #excerpt(stock: string, chars: number): string {
    const start = stock.indexOf("\n", this.random.between(0, Math.max(0, stock.length - chars - 2000))) + 1;
    return stock.slice(start, start + chars);
  }

  #phrase(words: number): string {
    return Array.from({ length: words }, () => this.word()).join(" ");
  }

  #sentence(): string {
    const aside = this.random.chance(0.1) ? ` — see \`${this.path()}\`` : "";
    return `${capitalized(this.#phrase(this.random.between(5, 18)))}${aside}.`;
  }

  /** A file's names recur within it, and seldom outside. */
  #module(): string {
    const { random } = this;
    const names = Array.from({ length: 60 }, () => this.word() + (random.chance(0.7) ? capitalized(this.word()) : ""));
    const name = (): string => random.pickCommon(names);
    const statements = [
      (): string => `  const ${name()} = await ${name()}.${name()}(${name()}, ${name()});`,
      (): string => `  if (${name()}.${name()} === undefined) {\n    return ${name()};\n  }`,
      (): string => `  for (const ${name()} of ${name()}) {\n    ${name()}.push(${name()});\n  }`,
      (): string => `  ${name()}.${name()} = { ${name()}: ${random.size(10, 9999)}, ${name()}: "${this.word()}" };`,
      (): string => `  // ${this.#sentence()}`,
      (): string => `  if (!${name()}) throw new Error("${this.#phrase(4)}");`,
    ];
    const routine = (): string =>
      `export async function ${name()}(${name()}: ${capitalized(name())}): Promise<void> {\n` +
      `${fill(random.size(300, 3000), () => random.pick(statements)())}\n}\n`;
    const imports = fill(200, () => `import { ${name()} } from "../${this.path()}";`);
    return `${imports}\n\n${fill(random.size(4000, 40_000), routine)}`;
  }
}

/** Lines from `line` until there are at least `chars` characters. */
function fill(chars: number, line: () => string): string {
  const lines = [];
  for (let length = 0; length < chars; length += lines.at(-1)!.length + 1) lines.push(line());
  return lines.join("\n");
}

function capitalized(text: string): string {
  return text[0]!.toUpperCase() + text.slice(1);
}
