// The keyboard on a card. Each column is one stop for Tab.
import { settings } from "../api.js";
import { words } from "../format.js";
import { holdReloads } from "../live.js";
import { toast } from "../toasts.js";
import { columnOf } from "./cards.js";
import { openMenu } from "./menu.js";
import { move } from "./moves.js";
import { showAt, withdraw } from "./placements.js";
import { focusTile } from "./sight.js";

/**
 * The card that the arrows carry, as it was picked up. Nothing is written until it is dropped.
 * @type {{tile: Tile, placement: Placement, release: () => void} | undefined}
 */
let carried;

/** @param {Tile} tile */
export const isCarried = (tile) => carried?.tile.id === tile.id;

/**
 * @param {Tile} tile
 * @param {Tile[]} column
 */
const rankIn = ({ id }, column) => column.findIndex((other) => other.id === id);

/**
 * @param {Tile} tile
 * @param {string} status
 * @param {string} [beforeId]
 */
function carry(tile, status, beforeId) {
  if (carried) withdraw(carried.placement);
  const placement = showAt({ id: tile.id, status, beforeId });
  carried = carried ? { ...carried, placement } : { tile, placement, release: holdReloads() };
  focusTile(tile);
  toast(`Enter drops the card in ${words(status)}, and Escape puts it back.`);
}

/** @param {boolean} drop */
function letGo(drop) {
  if (!carried) return;
  const { tile, placement, release } = carried;
  const { status, beforeId } = placement;
  const shownAt = rankIn(tile, columnOf(status));
  carried = undefined;
  withdraw(placement);
  if (drop && rankIn(tile, columnOf(status)) !== shownAt) move(tile, status, beforeId);
  else toast("The card stays where it was.");
  release();
}

addEventListener("pointerdown", () => letGo(false));
addEventListener(
  "focusin",
  (event) => event.target instanceof HTMLElement && event.target.dataset.focus !== carried?.tile.id && letGo(false),
);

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
  if (statuses.length) carry(tile, statuses[0]);
}

/**
 * @param {Tile} tile
 * @param {number} step
 * @param {boolean} shift
 */
function upOrDown(tile, step, shift) {
  const column = columnOf(tile.status);
  const at = rankIn(tile, column);
  if (!shift && !carried) focusTile(column[at + step]);
  else if (column[at + step]) (carried ? carry : move)(tile, tile.status, column[step < 0 ? at - 1 : at + 2]?.id);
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
    ...(carried
      ? { Enter: () => letGo(true), " ": () => letGo(true), Escape: () => letGo(false) }
      : { m: () => openMenu(tile, /** @type {HTMLElement} */ (event.currentTarget)) }),
  };
  const action = actions[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}
