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
  if (board.value) {
    board.outdate();
    const others = board.value.cards.filter((other) => other.id !== tile.id);
    const at = others.findIndex((other) => other.id === beforeId);
    board.value.cards = others.toSpliced(at < 0 ? others.length : at, 0, tile);
  }
  place(tile, status, beforeId);
}

/**
 * @param {Tile | Card} card shows its new status at once
 * @param {string} status
 * @param {string} [beforeId]
 */
export function place(card, status, beforeId) {
  const from = card.status;
  card.status = status;
  redraw();
  const release = holdReloads();
  const send = (/** @type {number} */ expectedUpdatedAt) => call("remit.card.place", { id: card.id, status, beforeId, expectedUpdatedAt });
  // A comment or a heartbeat meanwhile is no reason to refuse the move. Someone else's move is.
  const again = (/** @type {unknown} */ error) => (error instanceof Failure && error.current?.status === from ? send(error.current.updatedAt) : Promise.reject(error));
  queue = queue.then(async () => {
    try {
      card.updatedAt = (await send(card.updatedAt).catch(again)).card.updatedAt;
      toast(`Moved “${card.title}” to ${words(status)}.`);
    } catch (error) {
      const conflict = error instanceof Failure && error.current;
      toast(conflict ? `“${card.title}” was changed elsewhere meanwhile, so it was not moved.` : messageOf(error), "bad");
    }
    reloadSoon();
    release();
  });
}
