// Moving a card. The page shows the move at once, and the calls follow in order.
import { call, codeOf, Failure, messageOf, settings, Unanswered } from "../api.js";
import { sentence, words } from "../format.js";
import { readOnlyHint } from "../gateway.js";
import { reloadSoon } from "../live.js";
import { toast } from "../toasts.js";
import { holdText } from "./face.js";
import { placementsOf, showAt, statusOf, withdraw } from "./placements.js";
import { focusTile, keepInSight } from "./sight.js";

const triesOfAMove = 3;

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * @param {Tile} tile
 * @param {string} status
 */
export const mayMove = (tile, status) => !tile.holds?.[status];

/**
 * @param {Tile} tile as the user picked it up
 * @param {string} status
 * @param {string} [beforeId] the card that is to follow it; without one it goes last
 */
export function move(tile, status, beforeId) {
  if (!settings.writable) return toast(readOnlyHint);
  if (!mayMove(tile, status))
    return toast(`The card cannot go to ${words(status)}. ${holdText(tile.holds, tile.scheduledAt)}.`, "bad");
  place(tile, status, beforeId);
  focusTile(tile);
}

/**
 * @param {CardHead} card
 * @param {string} status
 * @param {string} [beforeId]
 * @returns {Promise<Card | undefined>} the card as it is stored afterwards, moved or not, if the server has said so
 */
export function place(card, status, beforeId) {
  const from = statusOf(card);
  const placement = showAt({ id: card.id, status, beforeId });
  keepInSight(card.id);
  const outcome = queue.then(async () => {
    if (!placementsOf(card.id).includes(placement)) return undefined;
    try {
      return confirmed(placement, await send(placement, from, card.updatedAt));
    } catch (error) {
      return await failed(placement, card, from, error);
    } finally {
      reloadSoon();
    }
  });
  queue = outcome;
  return outcome;
}

/**
 * A comment, a heartbeat or an earlier move of this page is no reason to refuse the move. Someone else's move is.
 * @param {Placement} placement
 * @param {string} from the status in which the user saw the card
 * @param {number} expectedUpdatedAt
 */
async function send({ id, status, beforeId }, from, expectedUpdatedAt) {
  for (let tries = 1; ; tries++) {
    try {
      return (await call("remit.card.place", { id, status, beforeId, expectedUpdatedAt })).card;
    } catch (error) {
      if (!(error instanceof Failure && error.current?.status === from) || tries === triesOfAMove) throw error;
      expectedUpdatedAt = error.current.updatedAt;
    }
  }
}

/**
 * @param {Placement} placement
 * @param {Card} stored
 */
function confirmed(placement, stored) {
  [placement.status, placement.storedAt] = [stored.status, stored.updatedAt];
  toast(`Moved “${stored.title}” to ${words(stored.status)}.`, "info", stored.id);
  return stored;
}

/**
 * Shows and says where the card really is.
 * @param {Placement} placement
 * @param {CardHead} card
 * @param {string} from
 * @param {unknown} error
 */
async function failed(placement, card, from, error) {
  const conflict = error instanceof Failure ? error.current : undefined;
  const { id, title } = card;
  const stored = conflict ?? (await lookUp(id));
  const { status } = placement;
  if (error instanceof Unanswered && stored?.status === status && status !== from) return confirmed(placement, stored);
  // Its later moves were made on top of this one.
  for (const each of placementsOf(id)) if (!each.storedAt) withdraw(each);
  if (stored && stored.status !== from) showAt({ id, status: stored.status, storedAt: stored.updatedAt });
  const why = conflict ? "It was changed elsewhere meanwhile." : sentence(messageOf(error));
  if (codeOf(error) === "card.absent") toast(`“${title}” has been deleted elsewhere.`, "bad", id);
  else if (stored) toast(`“${stored.title}” is in ${words(stored.status)}. ${why}`, "bad", id);
  else toast(`“${title}” is back in ${words(from)} here, until the board has been read again. ${why}`, "bad", id);
  return stored;
}

/** @param {string} id */
const lookUp = (id) =>
  call("remit.card.lookup", { id }).then(
    (found) => found.card,
    () => undefined,
  );
