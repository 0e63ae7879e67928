// The cards on show: what was read, and which of them the filters leave.
import { Query } from "../api.js";
import { dateTime, matches } from "../format.js";
import { reloadSoon } from "../live.js";
import { param } from "../route.js";

export const board = new Query("remit.board");

/** The value of the agent filter for cards that have none. An agent's id has no brackets. */
export const unassigned = "(none)";

const day = 864e5;
let alarm = 0;

export async function loadBoard() {
  const asked = Date.now();
  await board.read({ boardId: param("board"), includeArchived: param("archived") !== "" }, "");
  // No event tells that a card's time has come.
  const next = (board.value?.cards ?? []).reduce(
    (soonest, { scheduledAt = 0 }) => (scheduledAt > asked ? Math.min(soonest, scheduledAt) : soonest),
    Infinity,
  );
  clearTimeout(alarm);
  if (next < Infinity) alarm = setTimeout(reloadSoon, Math.min(next - Date.now(), day));
}

/** @param {string | undefined} id */
export const tileOf = (id) => board.value?.cards.find((tile) => tile.id === id);

/** @param {string} id */
export const boardName = (id) => board.value?.boards.find((each) => each.id === id)?.name ?? id;

export const filterNames = ["q", "agent", "label", "verdict"];

/**
 * @param {Verdict} verdict
 * @param {string} wanted allowed, denied, warned or a code
 */
function hasVerdict({ allow, reasons = [], warnings = [] }, wanted) {
  if (wanted === "allowed" || wanted === "denied") return allow === (wanted === "allowed");
  if (wanted === "warned") return warnings.length > 0;
  return [...reasons, ...warnings].some((cause) => cause.code === wanted);
}

export function visibleTiles() {
  const [search, agent, label, verdict] = filterNames.map(param);
  return (board.value?.cards ?? []).filter(
    (tile) =>
      (!agent || (tile.agentId ?? unassigned) === agent) &&
      (!label || tile.labels.includes(label)) &&
      (!verdict || hasVerdict(tile.verdict, verdict)) &&
      matches(search, [tile.title, tile.notes, tile.agentId, ...tile.labels], [tile.id]),
  );
}

/** @param {string} status */
export const columnOf = (status) => visibleTiles().filter((tile) => tile.status === status);

/**
 * What keeps a card from some columns, whatever the gate says. Only parents keep one from done.
 * @param {Record<string, string> | undefined} holds
 * @param {number | undefined} scheduledAt
 */
export function holdText(holds, scheduledAt) {
  if (!holds || Object.keys(holds).length === 0) return "";
  if (holds.done) return "Waits for other cards";
  return scheduledAt ? `Not before ${dateTime(scheduledAt)}` : "Scheduled, with no time yet";
}
