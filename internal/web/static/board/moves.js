// Moving a card. The page shows the move at once, and the calls follow in order.
import { call, Failure, messageOf, settings } from "../api.js";
import { words } from "../format.js";
import { readOnlyHint } from "../gateway.js";
import { holdReloads, reloadSoon } from "../live.js";
import { redraw } from "../screen.js";
import { toast } from "../toasts.js";
import { board, holdText } from "./cards.js";

let queue = Promise.resolve();

/**
 * @param {Tile} tile
 * @param {string} status
 */
export const mayMove = (tile, status) => !tile.holds?.[status];

/**
 * @param {Tile} tile
 * @param {string} status
 * @param {string} [beforeId] the card that is to follow it; without one it goes last
 */
export function move(tile, status, beforeId) {
  if (!settings.writable) return toast(readOnlyHint);
  if (!mayMove(tile, status)) return toast(`The card cannot go to ${words(status)}. ${holdText(tile.holds, tile.scheduledAt)}.`, "bad");
  showMove(tile, status, beforeId);
  const release = holdReloads();
  queue = queue.then(async () => {
    try {
      const { card } = await call("remit.card.place", { id: tile.id, status, beforeId, expectedUpdatedAt: tile.updatedAt });
      tile.updatedAt = card.updatedAt;
      toast(`Moved “${tile.title}” to ${words(status)}.`);
    } catch (error) {
      const conflict = error instanceof Failure && error.current;
      toast(conflict ? `“${tile.title}” was changed elsewhere meanwhile, so it was not moved.` : messageOf(error), "bad");
    }
    reloadSoon();
    release();
  });
}

/**
 * @param {Tile} tile
 * @param {string} status
 * @param {string} [beforeId]
 */
function showMove(tile, status, beforeId) {
  if (!board.value) return;
  board.outdate();
  const others = board.value.cards.filter((other) => other.id !== tile.id);
  const at = others.findIndex((other) => other.id === beforeId);
  tile.status = status;
  board.value.cards = others.toSpliced(at < 0 ? others.length : at, 0, tile);
  redraw();
}
