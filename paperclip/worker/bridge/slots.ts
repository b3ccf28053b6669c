const LONGEST_HOLD_MS = 1_000;

/**
 * Lets a few hooks start at a time, so that a job for many companies needs few threads. A slow
 * hook loses its slot and runs on, so that it holds up no other company.
 */
export class Slots {
  readonly #waiting: (() => void)[] = [];
  #free: number;

  constructor(count: number) {
    this.#free = count;
  }

  /** Waits for a slot and returns what releases it. */
  async take(): Promise<() => void> {
    if (this.#free > 0) this.#free -= 1;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));

    let isHeld = true;
    const release = () => {
      if (!isHeld) return;
      isHeld = false;
      clearTimeout(timer);
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free += 1;
    };
    const timer = setTimeout(release, LONGEST_HOLD_MS);
    return release;
  }
}
