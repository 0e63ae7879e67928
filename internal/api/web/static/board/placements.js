// Moves that are shown before the board has been read again. They are laid over what was read and never written into
// it, so a card keeps the version that belongs to its content, and no read has to be dropped for a move.
import { redraw } from "../screen.js";

/** @type {Placement[]} the oldest first */
let placements = [];

/** @param {Placement} placement */
export function showAt(placement) {
  placements.push(placement);
  redraw();
  return placement;
}

/** @param {Placement} placement */
export function withdraw(placement) {
  placements = placements.filter((other) => other !== placement);
  redraw();
}

/** @param {string} id */
export const placementsOf = (id) => placements.filter((placement) => placement.id === id);

/**
 * Whether a card was read before a placement was stored.
 * @param {CardHead} card
 * @param {Placement} placement
 */
const predates = ({ updatedAt }, { storedAt = Infinity }) => updatedAt < storedAt;

/** @param {CardHead} card */
export const statusOf = (card) =>
  placementsOf(card.id).findLast((placement) => predates(card, placement))?.status ?? card.status;

/**
 * The tiles where they are to be shown. A stored placement that they have caught up with is forgotten.
 * @param {Tile[]} read
 */
export function withMoves(read) {
  placements = placements.filter(
    (placement) => !placement.storedAt || read.some((tile) => tile.id === placement.id && predates(tile, placement)),
  );
  let tiles = read;
  for (const { id, status, beforeId } of placements) {
    const tile = tiles.find((each) => each.id === id);
    if (!tile) continue;
    const others = tiles.filter((other) => other !== tile);
    const at = others.findIndex((other) => other.id === beforeId && other.status === status);
    tiles = others.toSpliced(at < 0 ? others.length : at, 0, { ...tile, status });
  }
  return tiles;
}
