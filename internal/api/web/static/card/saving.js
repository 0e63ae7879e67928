// Storing a draft, so that neither it nor another's change is lost, and nothing is stored twice.
import { Failure, Unanswered } from "../api.js";
import { agree, changedParts, draftOf, parts, patchOf, take } from "./draft.js";
import { callInTime } from "./patience.js";
import { isTaken } from "./worker.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {import("./draft.js").Part} Part */

/**
 * A part that both the user and someone else have changed.
 * @typedef {object} Clash
 * @property {Part} part
 * @property {"mine" | "theirs"} [kept]
 * @property {Draft} [mine] the user's version, while the draft has theirs
 */

/**
 * A card that is being written. It has no version: each save reads one together with the text that belongs to it.
 * @typedef {object} Edit
 * @property {string} key makes a second attempt to create the card give the first card
 * @property {string} [id] absent until the card is known to exist
 * @property {string} templateId
 * @property {Draft} base what the user's changes are measured against
 * @property {Draft} draft
 * @property {{sent: Draft, parts: Part[]}[]} unanswered what was sent to be stored, and may have been
 * @property {Clash[]} clashes
 */

/** @typedef {{card: Card, written: boolean}} Saved the card as it is stored, and whether the user has changed it */

/**
 * @param {Edit} edit
 * @param {Part[]} changed
 * @param {"workboard.cards.create" | "remit.card.save"} method
 * @param {object} params
 */
async function write(edit, changed, method, params) {
  const sent = { ...edit.draft };
  try {
    const { card } = await callInTime(method, params);
    edit.base = sent;
    return card;
  } catch (error) {
    if (error instanceof Unanswered) edit.unanswered.push({ sent, parts: changed });
    throw error;
  }
}

/**
 * Makes the stored card the base, and lays the user's changes over it.
 * @param {Edit} edit
 * @param {Card} card
 * @returns {Part[]} those that someone else has changed too
 */
function rebase(edit, card) {
  const { draft, base, unanswered } = edit;
  const stored = draftOf(card);
  const isOwn = (/** @type {Part} */ part) =>
    unanswered.some((attempt) => attempt.parts.includes(part) && agree(part, attempt.sent, stored));
  const others = changedParts(stored, base).filter((part) => !isOwn(part));
  for (const part of others) {
    if (agree(part, draft, base)) take(part, draft, stored);
  }
  edit.base = stored;
  return others.filter((part) => !agree(part, draft, stored));
}

/**
 * Takes over a card that the user's own write has given. What was typed meanwhile stays.
 * @param {Edit} edit
 * @param {Card} card
 */
function settle(edit, card) {
  edit.unanswered = [];
  rebase(edit, card);
  return card;
}

/**
 * @param {Edit} edit
 * @param {Card} card as it is stored, in one piece with its version
 * @returns {Promise<Saved>}
 */
async function update(edit, card) {
  edit.clashes = rebase(edit, card).map((part) => ({ part }));
  if (edit.clashes.length) return { card, written: false };
  const patch = patchOf(edit.draft, edit.base);
  if (!Object.keys(patch).length) {
    const written = edit.unanswered.length > 0;
    return { card: settle(edit, card), written };
  }
  if ("agentId" in patch && isTaken(card))
    throw new Error("a worker has this card. Take it back in the card's Worker section before you change its agent");
  const params = { id: card.id, expectedUpdatedAt: card.updatedAt, patch };
  try {
    const saved = await write(edit, changedParts(edit.draft, edit.base), "remit.card.save", params);
    return { card: settle(edit, saved), written: true };
  } catch (error) {
    if (error instanceof Failure && error.current) return update(edit, error.current);
    throw error;
  }
}

/**
 * @param {Edit} edit
 * @returns {Promise<Saved>}
 */
async function create(edit) {
  const { key: idempotencyKey, templateId, unanswered } = edit;
  // An earlier attempt may have made the card, and on another board than the draft names now.
  let card = unanswered.length ? (await callInTime("remit.card.lookup", { idempotencyKey })).card : undefined;
  if (card) edit.base = { ...unanswered[0].sent };
  card ??= await write(edit, parts, "workboard.cards.create", {
    ...patchOf(edit.draft, draftOf({})),
    templateId,
    idempotencyKey,
  });
  edit.id = card.id;
  return unanswered.length ? update(edit, card) : { card: settle(edit, card), written: true };
}

/**
 * Stores the draft as it is now, unless that leaves clashes for the user to settle.
 * @param {Edit} edit
 */
export async function store(edit) {
  const found = edit.id ? await callInTime("remit.card.lookup", { id: edit.id }) : {};
  return found.card ? update(edit, found.card) : create(edit);
}
