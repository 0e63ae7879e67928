// Moving a card. The page shows the move at once, and the calls follow in order.
import { call, Failure, messageOf, settings, Unanswered } from "../api.js";
import { sentence, words } from "../format.js";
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
 * Shows a card in another place, and gives the function that shows it where it was.
 * @param {Tile | Card} card
 * @param {string} status
 * @param {string} [beforeId] the card that is to follow it; without one it goes last
 */
export function showAt(card, status, beforeId) {
  const [from, view, order] = [card.status, board.value, board.value?.cards ?? []];
  const others = order.filter((other) => other !== card);
  const at = others.findIndex((other) => other.id === beforeId);
  board.outdate();
  card.status = status;
  if (view) view.cards = others.toSpliced(at < 0 ? others.length : at, 0, ...order.filter((other) => other === card));
  redraw();
  return () => {
    card.status = from;
    if (view) view.cards = order;
    redraw();
  };
}

/**
 * @param {Tile} tile
 * @param {string} status
 * @param {string} [beforeId]
 */
export function move(tile, status, beforeId) {
  if (!settings.writable) return toast(readOnlyHint);
  if (!mayMove(tile, status))
    return toast(`The card cannot go to ${words(status)}. ${holdText(tile.holds, tile.scheduledAt)}.`, "bad");
  place(tile, status, beforeId);
}

/** @type {(() => void)[]} for the moves that are shown and not stored yet, the newest first */
let undos = [];

/**
 * @param {Tile | Card} card shows its new status at once, and its old one again if the move fails
 * @param {string} status
 * @param {string} [beforeId]
 */
export function place(card, status, beforeId) {
  const from = card.status;
  const undo = showAt(card, status, beforeId);
  undos.unshift(undo);
  const release = holdReloads();
  const send = (/** @type {number} */ expectedUpdatedAt) =>
    call("remit.card.place", { id: card.id, status, beforeId, expectedUpdatedAt });
  // A comment or a heartbeat meanwhile is no reason to refuse the move. Someone else's move is.
  const again = (/** @type {unknown} */ error) =>
    error instanceof Failure && error.current?.status === from ? send(error.current.updatedAt) : Promise.reject(error);
  queue = queue.then(async () => {
    try {
      if (undos.includes(undo)) {
        const stored = (await send(card.updatedAt).catch(again)).card;
        card.updatedAt = stored.updatedAt;
        undos.pop();
        toast(`Moved “${card.title}” to ${words(stored.status)}.`, "info", card.id);
      }
    } catch (error) {
      // The later moves were made on top of this one.
      for (const each of undos) each();
      undos = [];
      const conflict = error instanceof Failure && error.current;
      const where =
        error instanceof Unanswered
          ? `is back in ${words(from)} here, until the board has been read again`
          : `is back in ${words(from)}`;
      toast(
        `“${card.title}” ${where}. ${conflict ? "It was changed elsewhere meanwhile." : sentence(messageOf(error))}`,
        "bad",
        card.id,
      );
    }
    reloadSoon();
    release();
  });
}
