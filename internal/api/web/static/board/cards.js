// The cards on show: what was read, with the moves laid over it, and which of them the filters leave.
import { Query } from "../api.js";
import { matches } from "../format.js";
import { param } from "../route.js";
import { faceOf } from "./face.js";
import { withMoves } from "./placements.js";

export const board = new Query("remit.board");

/** The value of the agent filter for cards that have none. An agent's id has no brackets. */
export const unassigned = "(none)";

export const loadBoard = () => board.read({ boardId: param("board"), includeArchived: param("archived") !== "" }, "");

const allTiles = () => withMoves(board.value?.cards ?? []);

/** @param {string | undefined} id */
export const tileOf = (id) => allTiles().find((tile) => tile.id === id);

/** @param {string} id */
export const boardName = (id) => board.value?.boards.find((each) => each.id === id)?.name ?? id;

/** @param {Tile} tile */
export const face = (tile) => faceOf(tile, param("board") || tile.boardId === "default" ? "" : boardName(tile.boardId));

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
  return allTiles().filter(
    (tile) =>
      (!agent || (tile.agentId ?? unassigned) === agent) &&
      (!label || tile.labels.includes(label)) &&
      (!verdict || hasVerdict(tile.verdict, verdict)) &&
      (!search || matches(search, [...Object.values(face(tile)).flat(), tile.notes], [tile.id])),
  );
}

/** @param {string} status */
export const columnOf = (status) => visibleTiles().filter((tile) => tile.status === status);
