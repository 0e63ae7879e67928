// The board: one column for each status.
import { remit, settings } from "../api.js";
import { openEditor } from "../card/editor.js";
import { count, sentence, withCode, words } from "../format.js";
import { html, nothing, repeat } from "../markup.js";
import { address, param } from "../route.js";
import { emptyState, loaded, notice } from "../widgets.js";
import { board, filterNames, loadBoard, visibleTiles } from "./cards.js";
import { dispatchView } from "./dispatch.js";
import { enableDragging } from "./drag.js";
import { menuView } from "./menu.js";
import { cursor, tilesInSight } from "./sight.js";
import { tileView } from "./tile.js";
import { toolbar } from "./toolbar.js";

const problemsShown = 3;

/** @type {Record<string, string>} */
const purposes = {
  triage: "Rough ideas that need specifying",
  backlog: "Not planned yet",
  todo: "Planned, but not for dispatch yet",
  scheduled: "Waiting for their time",
  ready: "A dispatch starts these",
  running: "A worker has these",
  review: "The run has ended",
  blocked: "Failed, or waiting for a person",
  done: "Finished",
};

enableDragging();

/**
 * @param {string} status
 * @param {Tile[]} tiles
 */
function column(status, tiles) {
  const [shown, more] = tilesInSight(status, tiles);
  const current = tiles.find((tile) => tile.id === cursor.id) ?? tiles[0];
  return html`<section class="column ${tiles.length ? "" : "vacant"}" data-status=${status} aria-label=${words(status)}>
    <h2 title=${purposes[status]}>
      <span class="dot"></span>${words(status)}<span class="number">${tiles.length.toLocaleString("en")}</span>
    </h2>
    <div class="scroller">
      ${tiles.length ? nothing : html`<p class="purpose">${purposes[status]}</p>`}
      <ul class="tiles">
        ${repeat(
          shown,
          (tile) => tile.id,
          (tile) => tileView(tile, tile === current),
        )}
      </ul>
      ${more}
    </div>
  </section>`;
}

/** @param {BoardView} view */
function whyEmpty({ cards, boards }) {
  if (cards.length) {
    const cleared = address(Object.fromEntries(filterNames.map((name) => [name, ""])));
    return emptyState(
      "No card matches",
      html`The filters hide ${count(cards.length, "card")}. <a data-route href=${cleared}>Clear the filters</a>`,
    );
  }
  const chosen = boards.filter((each) => !param("board") || each.id === param("board").toLowerCase());
  if (!chosen.length)
    return emptyState(
      "There is no such board",
      html`It exists once a card names it. <a data-route href=${address({ board: "" })}>Show all boards</a>`,
    );
  if (chosen.some((each) => each.archived))
    return emptyState("Every card is archived", html`<a data-route href=${address({ archived: "1" })}>Show them</a>`);
  return emptyState(
    "No cards yet",
    settings.writable
      ? html`<button class="link" @click=${() => openEditor()}>Create the first one.</button>`
      : html`Create one with <code>${remit("workboard create")}</code>.`,
  );
}

/**
 * @param {Tile[]} tiles
 * @param {BoardView} view
 */
function summary(tiles, { cards, judgedAs, observing }) {
  const allowed = tiles.filter((tile) => tile.verdict.allow).length;
  return html`<footer class="summary">
    <span id="tally"
      >${tiles.length < cards.length ? `${tiles.length.toLocaleString("en")} of ` : ""}${count(cards.length, "card")}:
      ${allowed.toLocaleString("en")} allowed and ${(tiles.length - allowed).toLocaleString("en")}
      ${observing ? "that remit would deny" : "denied"} for
      <code>${judgedAs}</code></span
    >
    <span class="keys">
      <span><kbd>↑</kbd><kbd>↓</kbd> choose</span>
      ${
        settings.writable
          ? html`<span><kbd>←</kbd><kbd>→</kbd> carry, then <kbd>Enter</kbd></span
              ><span><kbd>Shift</kbd><kbd>↑</kbd><kbd>↓</kbd> reorder</span><span><kbd>m</kbd> menu</span
              ><span><kbd>n</kbd> new</span>`
          : html`<span><kbd>←</kbd><kbd>→</kbd> column</span>`
      }
      <span><kbd>Enter</kbd> open</span><span><kbd>/</kbd> search</span>
    </span>
  </footer>`;
}

/** @param {BoardView} view */
function columns(view) {
  const tiles = visibleTiles();
  const byStatus = Map.groupBy(tiles, (tile) => tile.status);
  const unplaced = tiles
    .filter((tile) => !settings.statuses.includes(tile.status))
    .map((tile) => `card ${tile.id} has the unknown status ${tile.status}; run \`${remit("doctor")}\``);
  const problems = [...view.problems, ...unplaced];
  return html` ${problems.slice(0, problemsShown).map((each) => notice("warn", withCode(sentence(each))))}
    ${
      problems.length > problemsShown
        ? notice("warn", `${count(problems.length - problemsShown, "more problem")}; ${remit("doctor")} lists them.`)
        : nothing
    }
    ${tiles.length ? nothing : whyEmpty(view)}
    <div class="columns">${settings.statuses.map((status) => column(status, byStatus.get(status) ?? []))}</div>
    ${summary(tiles, view)}`;
}

/** @type {Page} */
export const boardPage = {
  path: "/",
  title: "Board",
  load: loadBoard,
  view: () => html`${toolbar(board.value)}${loaded(board, columns)}${menuView()}${dispatchView()}`,
};
