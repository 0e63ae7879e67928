// Short messages about what the user has just done.
import { messageOf } from "./api.js";
import { sentence } from "./format.js";
import { reloadNow } from "./live.js";
import { html } from "./markup.js";
import { holdControl } from "./presses.js";
import { afterDrawing, foreground } from "./screen.js";
import { render } from "./third_party/index.js";

const tray = /** @type {HTMLElement} */ (document.getElementById("toasts"));

/** @type {{text: string, tone: string, about: string}[]} */
let shown = [];

/** @type {Set<View>} the messages that stay until they are taken away */
const standing = new Set();

/** @param {typeof shown} messages */
function show(messages) {
  shown = messages;
  render([...standing, ...messages.map(({ text, tone }) => html`<p class="toast ${tone}">${text}</p>`)], tray);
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
 * A message with a button, which stays until the function that this returns is called.
 * @param {string} text
 * @param {string} label
 * @param {() => void} act
 */
export function standingToast(text, label, act) {
  const message = html`<p class="toast">${text} <button class="link" @click=${act}>${label}</button></p>`;
  standing.add(message);
  show(shown);
  return () => {
    standing.delete(message);
    show(shown);
  };
}

/**
 * Makes a change, says how it went, and reads again. Until then, the control that asked for it cannot ask again.
 * @template T
 * @param {Promise<T>} change
 * @param {string | ((result: T) => string)} done
 * @param {Card} [card] is named, since the user may have gone on to another by the time of the answer
 */
export async function attempt(change, done, card) {
  const name = card ? `“${card.title}”: ` : "";
  const release = holdControl();
  try {
    const result = await change;
    toast(name + (typeof done === "string" ? done : done(result)), "info", card?.id);
    return true;
  } catch (error) {
    release(); // trying again is meant
    toast(name + sentence(messageOf(error)), "bad", card?.id);
    return false;
  } finally {
    await reloadNow().finally(release);
  }
}
