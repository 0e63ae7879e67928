// Which cards the user sees: those of a long column that are drawn, the one with the focus, and the columns on screen.
import { address } from "../route.js";
import { afterDrawing, redraw } from "../screen.js";
import { firstOf } from "../widgets.js";

const tilesAtFirst = 30;

/** The card that had the focus last. */
export const cursor = { id: "" };

/** @type {Set<string>} the cards that the user has moved, made or walked to */
const handled = new Set();

/** @param {string} id a card that is to be drawn however far down its column it is */
export const keepInSight = (id) => handled.add(id);

/**
 * The tiles to draw, and the button for the rest. A handled card takes no other's room.
 * @param {string} status
 * @param {Tile[]} column
 * @returns {[Tile[], View]}
 */
export function tilesInSight(status, column) {
  const others = column.filter((tile) => !handled.has(tile.id));
  const [first, more] = firstOf(`column ${status}`, others, tilesAtFirst);
  const drawn = new Set(first);
  return [column.filter((tile) => drawn.has(tile) || handled.has(tile.id) || tile.id === cursor.id), more];
}

/** @param {{id: string} | undefined} tile */
export function focusTile(tile) {
  if (!tile) return;
  keepInSight((cursor.id = tile.id));
  redraw();
  queueMicrotask(() => {
    const title = /** @type {HTMLElement | null} */ (document.querySelector(`[data-focus="${CSS.escape(tile.id)}"]`));
    title?.focus({ preventScroll: true });
    title?.closest(".tile")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}

let filtersShown = "";

// Where the columns do not all fit, a search whose matches lie off the screen would seem to have found nothing.
afterDrawing(() => {
  const filled = [...document.querySelectorAll(".column:not(.vacant)")];
  const filters = filled.length ? address({ card: "" }) : "";
  if (filters === filtersShown) return;
  filtersShown = filters;
  const isOnScreen = (/** @type {Element} */ column) => {
    const { left, right } = column.getBoundingClientRect();
    return left >= 0 && right <= innerWidth;
  };
  if (!filled.some(isOnScreen)) filled[0]?.scrollIntoView({ block: "nearest", inline: "start" });
});
