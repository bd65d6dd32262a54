/** The engine has one count of threads for all that runs, so the lowest that anyone asks for holds. */
export class ThreadLimit {
  readonly #limits: number[] = [];

  constructor(private readonly run: (statement: string) => Promise<unknown>) {}

  async atMost<Result>(threads: number, work: () => Promise<Result>): Promise<Result> {
    this.#limits.push(threads);
    try {
      await this.#apply();
      return await work();
    } finally {
      this.#limits.splice(this.#limits.indexOf(threads), 1);
      // It fails only if the engine has, and one that is opened again has all its threads.
      await this.#apply().catch(() => {});
    }
  }

  #apply(): Promise<unknown> {
    return this.run(this.#limits.length > 0 ? `SET threads = ${Math.min(...this.#limits)}` : "RESET threads");
  }
}
