// Short messages about what the user has just done.
import { messageOf } from "./api.js";
import { sentence } from "./format.js";
import { reloadNow } from "./live.js";
import { html } from "./markup.js";
import { afterDrawing, foreground } from "./screen.js";
import { render } from "./third_party/index.js";

const tray = /** @type {HTMLElement} */ (document.getElementById("toasts"));

/** @type {{text: string, tone: string, about: string}[]} */
let shown = [];

/** @param {typeof shown} messages */
function show(messages) {
  shown = messages;
  render(
    messages.map(({ text, tone }) => html`<p class="toast ${tone}">${text}</p>`),
    tray,
  );
}

// Behind a dialog the tray would be neither seen nor read out.
afterDrawing(() => {
  if (tray.parentElement !== foreground()) foreground().append(tray);
});

/**
 * Replaces the earlier messages, but for a failure on another card.
 * @param {string} text
 * @param {"info" | "bad"} [tone]
 * @param {string} [about] a card's id
 */
export function toast(text, tone = "info", about = "") {
  const message = { text, tone, about };
  show([...shown.filter((other) => other.tone === "bad" && other.about && other.about !== about), message]);
  setTimeout(() => show(shown.filter((other) => other !== message)), tone === "bad" ? 12000 : 4000);
}

/**
 * Makes a change, says how it went, and reads again.
 * @template T
 * @param {Promise<T>} change
 * @param {string | ((result: T) => string)} done
 * @param {Card} [card] is named, since the user may have gone on to another by the time of the answer
 */
export async function attempt(change, done, card) {
  const name = card ? `“${card.title}”: ` : "";
  try {
    const result = await change;
    toast(name + (typeof done === "string" ? done : done(result)), "info", card?.id);
    return true;
  } catch (error) {
    toast(name + sentence(messageOf(error)), "bad", card?.id);
    return false;
  } finally {
    await reloadNow();
  }
}
