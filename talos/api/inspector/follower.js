// Keeps a panel up to date at a pace that the game can afford.

import { Refusal } from "./api.js";

const RETRY_MS = 2000;

/**
 * Runs `refresh` when it has been asked to, never twice at once. After each run it rests for `least` milliseconds,
 * or `thrift` times as long as the run took, so that a large or slow game is asked less often.
 */
export class Follower {
  #refresh; #refused; #least; #thrift;
  #wanted = false; #urgent = false; #busy = false; #resting = null;

  constructor(refresh, refused, { least = 200, thrift = 4 } = {}) {
    [this.#refresh, this.#refused, this.#least, this.#thrift] = [refresh, refused, least, thrift];
  }

  /** The game has changed. */
  soon() {
    this.#wanted = true;
    if (!this.#busy && this.#resting === null) this.#run();
  }

  /** Somebody is waiting, so cut the rest short. */
  now() {
    this.#urgent = true;
    clearTimeout(this.#resting);
    this.#resting = null;
    this.soon();
  }

  async #run() {
    [this.#busy, this.#wanted, this.#urgent] = [true, false, false];
    const started = performance.now();
    let rest = this.#least;
    try {
      await this.#refresh();
      rest = Math.max(rest, Math.min(5000, (performance.now() - started) * this.#thrift));
    } catch (error) {
      const refused = error instanceof Refusal;
      if (refused) this.#refused(error);
      else console.warn(error); // the bar shows that the game is gone
      this.#wanted ||= refused && error.status === 503;
      rest = RETRY_MS;
    }
    this.#busy = false;
    this.#resting = setTimeout(() => {
      this.#resting = null;
      if (this.#wanted) this.#run();
    }, this.#urgent ? 0 : rest);
  }
}
