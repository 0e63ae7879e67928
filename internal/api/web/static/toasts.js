// Short messages about what the user has just done.
import { messageOf } from "./api.js";
import { sentence } from "./format.js";
import { reloadNow } from "./live.js";
import { html } from "./markup.js";
import { afterDrawing, foreground } from "./screen.js";
import { render } from "./third_party/index.js";

const tray = /** @type {HTMLElement} */ (document.getElementById("toasts"));
let timer = 0;

// Behind a dialog the tray would be neither seen nor read out.
afterDrawing(() => {
  if (tray.parentElement !== foreground()) foreground().append(tray);
});

/**
 * @param {string} text
 * @param {"info" | "bad"} [tone]
 */
export function toast(text, tone = "info") {
  render(html`<p class="toast ${tone}">${text}</p>`, tray);
  clearTimeout(timer);
  timer = setTimeout(() => render("", tray), tone === "bad" ? 12000 : 4000);
}

/**
 * Makes a change, says how it went, and reads again.
 * @template T
 * @param {Promise<T>} change
 * @param {string | ((result: T) => string)} done
 */
export async function attempt(change, done) {
  try {
    const result = await change;
    toast(typeof done === "string" ? done : done(result));
    return true;
  } catch (error) {
    toast(sentence(messageOf(error)), "bad");
    return false;
  } finally {
    await reloadNow();
  }
}
