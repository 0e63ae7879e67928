// Why something was not done to a card, shown for as long as that is so.
import { outcomeDetails } from "../board/dispatch.js";
import { when } from "../format.js";
import { html, nothing } from "../markup.js";
import { redraw } from "../screen.js";

/**
 * The failure for a toast, which has room for one reason.
 * @param {string} what
 * @param {Outcome} outcome
 */
export const notDone = (what, { reasons: [first] = [] }) => new Error(first ? `${what}: ${first.message}` : what);

/** @param {CardView} view */
const standingOf = ({ card, terms, decision }) => JSON.stringify([card.status, terms, decision?.reasons]);

/** It is asked for again whenever the card is read, since its cause may lie on another card or in none. */
export class Refusal {
  #outcome;
  #askAgain;
  #at = Date.now();
  /** @type {CardView | undefined} the reading of the card for which it was last asked */
  #askedFor;
  #asking = false;
  /** @type {string | undefined} */
  #standing;
  #gone = false;

  /**
   * @param {Outcome} outcome
   * @param {() => Promise<Outcome | undefined>} askAgain a dry run of what was refused
   */
  constructor(outcome, askAgain) {
    this.#outcome = outcome;
    this.#askAgain = askAgain;
  }

  /** @param {CardView} view as it was read after the refusal */
  view(view) {
    const { reasons = [], waitingFor } = this.#outcome;
    // No dry run foresees these, so they are told as past, and until the card changes.
    const past = waitingFor?.cause === "changed" || reasons.some(({ code }) => code === "dispatch.gateway");
    if (past) this.#gone ||= (this.#standing ??= standingOf(view)) !== standingOf(view);
    else if (!this.#gone && !this.#asking && view !== this.#askedFor) this.#recheck(view);
    if (this.#gone) return nothing;
    return html`<div class="refusal inside">
      ${past ? html`<p class="hint">The last try, ${when(this.#at)}:</p>` : nothing}${outcomeDetails(this.#outcome)}
    </div>`;
  }

  /** @param {CardView} view */
  async #recheck(view) {
    [this.#askedFor, this.#asking] = [view, true];
    try {
      this.#keepWhatStands(await this.#askAgain());
    } catch {
      // It stays on show, and is asked for with the next reading of the card.
    }
    this.#asking = false;
    redraw();
  }

  /** @param {Outcome | undefined} now its other causes are not why the user was refused */
  #keepWhatStands(now) {
    const was = this.#outcome;
    const reasons = now?.reasons?.filter(({ code }) => was.reasons?.some((each) => each.code === code)) ?? [];
    const waitingFor = now?.waitingFor?.cause === was.waitingFor?.cause ? now?.waitingFor : undefined;
    this.#outcome = { ...was, reasons, waitingFor, warnings: now?.warnings };
    this.#gone = !reasons.length && !waitingFor;
  }
}
