// The runs that the address asks for, kept up to date.
import { Query } from "../api.js";
import { html, nothing, repeat } from "../markup.js";
import { afterDrawing } from "../screen.js";
import { isUnfinished } from "./facts.js";
import { runView } from "./run.js";

const firstLimit = 50;
const shortestRest = 1000;
// Reading an unfinished run may scan its folders, so the rest between two reads is a multiple of the time of one.
const restPerRead = 4;
// No event tells what such a run has written meanwhile. It is looked at again after this many rests.
const restsUnasked = 5;

/** @typedef {{cardId?: string, run?: string, path?: string, agent?: string, since?: string}} Filters */

export class RunList {
  query = new Query("remit.runs");
  /** @type {import("./diff.js").OpenDiffs} */
  #diffs = new Map();
  #filters;
  #subject = "";
  #limit = firstLimit;
  #wanted = false;
  #reads = 0;
  #lastRead = { ended: 0, took: 0 };
  #timer = 0;

  /** @param {() => Filters | undefined} filters gives none while the list is not on show */
  constructor(filters) {
    this.#filters = filters;
    afterDrawing(() => {
      if (this.#subject && !filters()) this.#begin("");
    });
  }

  /** @param {boolean} [atOnce] whether to do without the rest since the last read */
  async load(atOnce = false) {
    const subject = JSON.stringify(this.#filters()) ?? "";
    const isNew = subject !== this.#subject;
    if (isNew) this.#begin(subject);
    this.#wanted = true;
    if (isNew || atOnce) await this.#read();
    else this.#planRead();
  }

  /**
   * Drops the diffs, so that a secret which was asked for does not come back with the view.
   * @param {string} subject
   */
  #begin(subject) {
    this.#subject = subject;
    this.#limit = firstLimit;
    this.#diffs.clear();
    this.query = new Query("remit.runs");
  }

  async #read() {
    clearTimeout(this.#timer);
    const filters = this.#filters();
    if (!filters) return;
    const { query } = this;
    const start = performance.now();
    this.#wanted = false;
    this.#reads++;
    await query.read({ ...filters, limit: this.#limit }, this.#subject);
    this.#reads--;
    this.#lastRead = { ended: performance.now(), took: performance.now() - start };
    this.#planRead();
  }

  #planRead() {
    clearTimeout(this.#timer);
    if (this.#reads || !(this.#wanted || this.query.value?.runs.some(isUnfinished))) return;
    const { ended, took } = this.#lastRead;
    const rest = Math.max(shortestRest, took * restPerRead) * (this.#wanted ? 1 : restsUnasked);
    this.#timer = setTimeout(() => document.hidden || this.#read(), ended + rest - performance.now());
  }

  /** @param {RunListing} listing */
  view(listing) {
    const { runs, more } = listing;
    const readOlder = () => {
      this.#limit *= 4;
      this.#read();
    };
    // New runs must not push one whose diff is being read off the list.
    const pushedOff = [...this.#diffs.values()]
      .map((diff) => diff.run)
      .filter(({ id }) => !runs.some((run) => run.id === id));
    return html`<ul class="runs">
        ${repeat(
          [...runs, ...pushedOff],
          (run) => run.id,
          (run) => runView(run, listing, this.#diffs),
        )}
      </ul>
      ${more ? html`<button class="more" @click=${readOlder}>Read older runs</button>` : nothing}`;
  }
}
