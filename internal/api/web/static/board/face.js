// The texts on a tile. The tile draws them and the search looks in them, so whatever is shown can be found.
import { dateTime, words } from "../format.js";

/** @param {string} message whose long paths and names are cut to their ends, since a tile is narrow */
const brief = (message) =>
  message.replace(/(?<![^\s(])(?:\/[^\s/()]+)+((?:\/[^\s/()]+){2})/g, "…$1").replace(/[\w-]{21,}([\w-]{8})/g, "…$1");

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

/** @param {Verdict} verdict */
function verdictTexts({ allow, word = "", reasons = [], warnings = [], problem, heldBy }) {
  if (problem) return { ruling: "Not judged", heldBy: "", code: "", message: problem };
  const [first, ...rest] = allow ? warnings : reasons;
  return {
    ruling: words(word),
    heldBy: heldBy ? `Held by the ${heldBy}` : "",
    code: first ? first.code + (rest.length ? ` +${rest.length}` : "") : "",
    message: first ? brief(first.message) : "",
  };
}

/**
 * @param {Tile} tile
 * @param {string} board the name of its board, if that is to be shown
 * @returns {Face}
 */
export const faceOf = (tile, board) => ({
  title: tile.title,
  priority: tile.priority === "normal" ? "" : words(tile.priority),
  agent: tile.agentId ? `@${tile.agentId}` : "unassigned",
  board,
  labels: tile.archived ? [...tile.labels, "archived"] : tile.labels,
  comments: String(tile.comments ?? ""),
  diagnostics: String(tile.diagnostics ?? ""),
  hold: tile.status === "done" ? "" : holdText(tile.holds, tile.scheduledAt),
  ...verdictTexts(tile.verdict),
});
