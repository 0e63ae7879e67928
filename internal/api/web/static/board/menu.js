// The menu that moves a card.
import { settings } from "../api.js";
import { words } from "../format.js";
import { readOnlyHint } from "../gateway.js";
import { html, nothing } from "../markup.js";
import { afterDrawing, redraw } from "../screen.js";
import { toast } from "../toasts.js";
import { modal } from "../widgets.js";
import { tileOf } from "./cards.js";
import { holdText } from "./face.js";
import { mayMove, move } from "./moves.js";

const margin = 8;

/** @type {{id: string, beside: DOMRect} | undefined} */
let menu;

/**
 * @param {Tile} tile
 * @param {HTMLElement} beside
 */
export function openMenu(tile, beside) {
  if (!settings.writable) return toast(readOnlyHint);
  menu = { id: tile.id, beside: beside.getBoundingClientRect() };
  redraw();
}

function close() {
  menu = undefined;
  redraw();
}

afterDrawing(() => {
  const dialog = document.querySelector("dialog.menu");
  if (!menu || !(dialog instanceof HTMLElement)) return;
  const within = (/** @type {number} */ wanted, /** @type {number} */ room) =>
    `${Math.max(margin, Math.min(wanted, room - margin))}px`;
  dialog.style.left = within(menu.beside.right - dialog.offsetWidth, innerWidth - dialog.offsetWidth);
  dialog.style.top = within(menu.beside.top + 28, innerHeight - dialog.offsetHeight);
});

/** @param {KeyboardEvent} event */
function step(event) {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  const items = [.../** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("button")];
  const at = items.findIndex((item) => item === document.activeElement);
  items.at((at + (event.key === "ArrowDown" ? 1 : -1)) % items.length)?.focus();
}

export function menuView() {
  const tile = tileOf(menu?.id);
  if (!tile) return nothing;
  const item = (/** @type {string} */ status) => {
    const choose = () => {
      close();
      if (status !== tile.status) move(tile, status);
    };
    return html`<button
      role="menuitemradio"
      data-status=${status}
      aria-checked=${String(status === tile.status)}
      ?autofocus=${status === tile.status}
      aria-disabled=${String(!mayMove(tile, status))}
      @click=${choose}
    >
      <span class="dot"></span>${words(status)}
    </button>`;
  };
  const hold = holdText(tile.holds, tile.scheduledAt);
  return modal(
    { kind: "menu", title: "Move to", close },
    html`<div role="menu" aria-label="Move to" @keydown=${step}>${settings.statuses.map(item)}</div>
      ${hold ? html`<p class="hint">${hold}.</p>` : nothing}`,
  );
}
