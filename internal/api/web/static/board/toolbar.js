// The board's filters and its two main buttons.
import { settings } from "../api.js";
import { openEditor } from "../card/editor.js";
import { readOnlyHint } from "../gateway.js";
import { icon } from "../icons.js";
import { html, live, nothing } from "../markup.js";
import { address, go, param } from "../route.js";
import { filterSelect, searchBox } from "../widgets.js";
import { unassigned } from "./cards.js";
import { openDispatch } from "./dispatch.js";

/** @typedef {import("../widgets.js").Option} Option */

/**
 * @param {string[]} values
 * @returns {Option[]}
 */
const distinct = (values) => [...new Set(values)].sort((a, b) => a.localeCompare(b)).map((value) => [value, value]);

/**
 * @param {Board} board
 * @returns {Option}
 */
const boardOption = ({ id, name, active, archivedAt }) => [
  id,
  `${name ?? id} (${active || "empty"}${archivedAt ? ", archived" : ""})`,
];

/** @param {BoardView | undefined} view */
export function toolbar(view) {
  const { cards = [], boards = [], agents = [] } = view ?? {};
  const agentIds = [...agents.map((agent) => agent.id), ...cards.flatMap((tile) => tile.agentId ?? [])];
  const codes = cards.flatMap(({ verdict }) =>
    [...(verdict.reasons ?? []), ...(verdict.warnings ?? [])].map((cause) => cause.code),
  );
  const archived = param("archived") !== "";
  return html`<div class="toolbar">
    ${filterSelect("board", "Board", [["", "All boards"], ...boards.map(boardOption)])} ${searchBox("Search cards")}
    ${filterSelect("agent", "Agent", [["", "Any agent"], [unassigned, "Unassigned"], ...distinct(agentIds)])}
    ${filterSelect("label", "Label", [["", "Any label"], ...distinct(cards.flatMap((tile) => tile.labels))])}
    ${filterSelect("verdict", "Verdict", [
      ["", "Any verdict"],
      ["allowed", "Allowed"],
      ["denied", "Not allowed"],
      ["warned", "With warnings"],
      ...distinct(codes),
    ])}
    <label class="check"
      ><input
        type="checkbox"
        name="archived"
        .checked=${live(archived)}
        @change=${() => go(address({ archived: archived ? "" : "1" }))}
      />Archived</label
    >
    <div class="actions">
      <button id="dispatch" @click=${openDispatch}>${icon("run")}Dispatch…</button>
      <button
        id="new"
        class="primary"
        aria-keyshortcuts="n"
        ?disabled=${!settings.writable}
        title=${settings.writable ? nothing : readOnlyHint}
        @click=${() => openEditor()}
      >
        ${icon("add")}New card
      </button>
    </div>
  </div>`;
}
