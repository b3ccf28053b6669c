/** When each hook may start. A hook holds a thread until it ends, so this also bounds memory. */

/**
 * Kinds of hook, most urgent first, with how many of each may run at once. Each kind has threads of
 * its own, so none waits for another company's hook of another kind.
 */
const MOST_AT_ONCE = { read: 3, request: 2, sweep: 5, job: 3 };

export type Kind = keyof typeof MOST_AT_ONCE;

const KINDS = Object.keys(MOST_AT_ONCE) as Kind[];

/** A further hook of a kind starts only once those that run have proved slow, by this much. */
const SLOW_AFTER_MS = 500;

interface Turn {
  company: string;
  kind: Kind;
  isSlow: boolean;
  start: () => void;
}

/** A hook's turn did not come in time, and it will never run. */
export class TurnMissed extends Error {}

export class Turns {
  #waiting: Turn[] = [];
  readonly #running = new Set<Turn>();

  /**
   * Runs `hook` in the caller's async context. Of one company's hooks only one runs at a time, but
   * for reads, which change nothing.
   */
  async take<Value>(
    company: string,
    kind: Kind,
    hook: () => Promise<Value>,
    longestWaitMs?: number,
  ): Promise<Value> {
    const turn = await this.#waitFor(company, kind, longestWaitMs);
    const timer = setTimeout(() => {
      turn.isSlow = true;
      this.#startWhatMay();
    }, SLOW_AFTER_MS);
    try {
      return await hook();
    } finally {
      clearTimeout(timer);
      this.#running.delete(turn);
      this.#startWhatMay();
    }
  }

  waitingIn(company: string): number {
    return this.#waiting.filter((turn) => turn.company === company).length;
  }

  #waitFor(company: string, kind: Kind, longestWaitMs?: number): Promise<Turn> {
    return new Promise((resolve, reject) => {
      const giveUp = () => {
        this.#waiting = this.#waiting.filter((other) => other !== turn);
        reject(new TurnMissed());
        this.#startWhatMay();
      };
      const timer = longestWaitMs === undefined ? undefined : setTimeout(giveUp, longestWaitMs);
      const start = () => {
        clearTimeout(timer);
        resolve(turn);
      };
      const turn: Turn = { company, kind, isSlow: false, start };
      this.#waiting.push(turn);
      this.#startWhatMay();
    });
  }

  #startWhatMay() {
    // A company is also kept for its more urgent hook while that waits for a thread.
    const taken = new Set(
      [...this.#running].flatMap((turn) => (turn.kind === "read" ? [] : turn.company)),
    );
    for (const kind of KINDS) {
      for (const turn of this.#waiting.filter((waiting) => waiting.kind === kind)) {
        if (kind !== "read") {
          if (taken.has(turn.company)) continue;
          taken.add(turn.company);
        }
        if (!this.#hasThreadFor(kind)) continue;
        this.#running.add(turn);
        turn.start();
      }
    }
    this.#waiting = this.#waiting.filter((turn) => !this.#running.has(turn));
  }

  #hasThreadFor(kind: Kind): boolean {
    const alike = [...this.#running].filter((turn) => turn.kind === kind);
    return alike.length < MOST_AT_ONCE[kind] && alike.every(({ isSlow }) => isSlow);
  }
}
