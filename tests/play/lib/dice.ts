// Random choices that a seed repeats. The timing of a run is not repeated.

import { createHash } from 'node:crypto';

export class Dice {
  #seed: string;
  #throws = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** Returns a whole number from 0 to one less than the limit. */
  below(limit: number): number {
    const hash = createHash('sha256')
      .update(`${this.#seed}:${this.#throws++}`)
      .digest();
    return hash.readUInt32BE() % limit;
  }

  oneIn(chances: number): boolean {
    return this.below(chances) === 0;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }
}
