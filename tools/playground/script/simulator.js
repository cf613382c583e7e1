// The page's side of worker.js. Requests wait their turn, and an asker's newest replaces its others.

const TIME_LIMIT_S = 15;
const PATIENCE_MS = 1000; // for a request whose answer nobody wants any more

const TOO_LONG =
  `This was stopped after ${TIME_LIMIT_S} seconds. Use smaller shapes or fewer points, or ` +
  "install vusim, which is faster.";
const CRASHED =
  "The simulator stopped, most likely for lack of memory. Use smaller buffers, or install vusim.";

/** @typedef {{request: object, resolve: (answer: object | null) => void}} Job */

export class Simulator {
  #worker = null;
  #isReady = false;
  /** @type {Map<object, Job>} */
  #waiting = new Map();
  #running = null;

  /** @returns {Promise<object>} The language's vocabulary. */
  start() {
    this.#isReady = false;
    return new Promise((resolve, reject) => {
      this.#worker = new Worker("worker.js", { type: "module" });
      this.#worker.onerror = reject;
      this.#worker.onmessage = ({ data }) => {
        this.#isReady = true;
        this.#worker.onmessage = (event) => this.#finish(event.data);
        this.#worker.onerror = (event) => {
          event.preventDefault();
          this.#abandon({ failure: CRASHED });
        };
        resolve(data);
        this.#next();
      };
    });
  }

  /**
   * @param {object} asker
   * @param {import("./worker.js").Request} request
   * @returns {Promise<object | null>} The answer, `{failure}`, or null once the asker asks anew.
   */
  ask(asker, request) {
    this.#waiting.get(asker)?.resolve(null);
    const running = this.#running;
    if (running?.asker === asker && !running.isUnwanted) {
      running.resolve(null);
      running.isUnwanted = true;
      running.timers.push(setTimeout(() => this.#abandon(null), PATIENCE_MS));
    }
    return new Promise((resolve) => {
      this.#waiting.set(asker, { request, resolve });
      if (this.#worker) this.#next();
      else this.#restart();
    });
  }

  #next() {
    if (!this.#isReady || this.#running || this.#waiting.size === 0) return;
    const [[asker, job]] = this.#waiting;
    this.#waiting.delete(asker);
    const limit = setTimeout(() => this.#abandon({ failure: TOO_LONG }), 1000 * TIME_LIMIT_S);
    this.#running = { ...job, asker, timers: [limit] };
    this.#worker.postMessage(job.request);
  }

  #finish(answer) {
    this.#running.timers.forEach((timer) => clearTimeout(timer));
    this.#running.resolve(answer);
    this.#running = null;
    this.#next();
  }

  #abandon(answer) {
    this.#worker.terminate();
    this.#restart();
    this.#finish(answer);
  }

  #restart() {
    this.start().catch(() => {
      const failure = "The simulator could not be loaded. Check the connection, and run again.";
      for (const { resolve } of this.#waiting.values()) resolve({ failure });
      this.#waiting.clear();
      this.#worker = null;
    });
  }
}
