// The keyboard on a card. Each column is one stop for Tab.
import { settings } from "../api.js";
import { redraw } from "../screen.js";
import { columnOf } from "./cards.js";
import { openMenu } from "./menu.js";
import { mayMove, move } from "./moves.js";

/** The card that had the focus last. It is drawn however far down its column it is. */
export const cursor = { id: "" };

/**
 * The card that an arrow key has just put in Scheduled, as it was before. Scheduled holds a card that has
 * no time, so one that is only passing through goes on to Ready by way of Todo.
 * @type {Tile | undefined}
 */
let passing;

/** @param {Tile | undefined} tile */
function focusTile(tile) {
  if (!tile) return;
  cursor.id = tile.id;
  redraw();
  queueMicrotask(() => /** @type {HTMLElement | null} */ (document.querySelector(`[data-focus="${CSS.escape(tile.id)}"]`))?.focus());
}

/**
 * The statuses beyond a card's own, nearest first.
 * @param {Tile} tile
 * @param {number} step
 */
function beyond(tile, step) {
  const at = settings.statuses.indexOf(tile.status);
  return step > 0 ? settings.statuses.slice(at + 1) : settings.statuses.slice(0, at).reverse();
}

/**
 * @param {Tile} tile
 * @param {number} step
 * @param {boolean} shift
 */
function sideways(tile, step, shift) {
  const statuses = beyond(tile, step);
  if (shift || !settings.writable) return focusTile(statuses.map(columnOf).find((column) => column.length)?.[0]);
  const [status] = statuses;
  if (!status) return;
  if (status === "ready" && tile.status === "scheduled" && passing?.id === tile.id && mayMove(passing, status)) {
    tile.holds = passing.holds;
    move(tile, "todo");
  }
  passing = status === "scheduled" ? { ...tile } : undefined;
  move(tile, status);
}

/**
 * @param {Tile} tile
 * @param {number} step
 * @param {boolean} shift
 */
function upOrDown(tile, step, shift) {
  const column = columnOf(tile.status);
  const at = column.indexOf(tile);
  if (!shift) focusTile(column[at + step]);
  else if (column[at + step]) move(tile, tile.status, column[step < 0 ? at - 1 : at + 2]?.id);
}

/**
 * @param {Tile} tile
 * @param {KeyboardEvent} event
 */
export function onTileKey(tile, event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    ArrowLeft: () => sideways(tile, -1, event.shiftKey),
    ArrowRight: () => sideways(tile, 1, event.shiftKey),
    ArrowUp: () => upOrDown(tile, -1, event.shiftKey),
    ArrowDown: () => upOrDown(tile, 1, event.shiftKey),
    m: () => openMenu(tile, /** @type {HTMLElement} */ (event.currentTarget)),
  };
  const action = actions[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}
