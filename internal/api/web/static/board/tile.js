// A card in its column.
import { settings } from "../api.js";
import { count } from "../format.js";
import { icon } from "../icons.js";
import { html, nothing } from "../markup.js";
import { address, go, param } from "../route.js";
import { badge } from "../widgets.js";
import { boardName, holdText } from "./cards.js";
import { cursor, isCarried, onTileKey } from "./keys.js";
import { openMenu } from "./menu.js";

/** @param {string} message whose long paths and names are cut to their ends, since a tile is narrow */
const brief = (message) =>
  message.replace(/(?<![^\s(])(?:\/[^\s/()]+)+((?:\/[^\s/()]+){2})/g, "…$1").replace(/[\w-]{21,}([\w-]{8})/g, "…$1");

/** @param {Verdict} verdict */
function verdictView({ allow, reasons = [], warnings = [], problem, heldBy }) {
  if (problem)
    return html`<div class="verdict unknown">
      <strong>${icon("warn")}Not judged</strong>
      <p>${problem}</p>
    </div>`;
  const [first, ...rest] = allow ? warnings : reasons;
  return html`<div
    class="verdict ${allow ? (first ? "warned" : "allowed") : "denied"}"
    title=${first ? [first, ...rest].map((cause) => cause.message).join("\n") : nothing}
  >
    <strong>${icon(allow ? (first ? "warn" : "allow") : "deny")}${allow ? "Allowed" : "Denied"}</strong>
    ${heldBy ? badge("passed", `Held by the ${heldBy}`) : nothing}
    ${
      first
        ? html`<code>${first.code}${rest.length ? ` +${rest.length}` : ""}</code>
            <p>${brief(first.message)}</p>`
        : nothing
    }
  </div>`;
}

/**
 * @param {Tile} tile
 * @param {boolean} tabStop
 */
export function tileView(tile, tabStop) {
  const href = address({ card: tile.id });
  const hold = tile.status === "done" ? "" : holdText(tile.holds, tile.scheduledAt);
  const open = (/** @type {MouseEvent} */ event) => {
    const { target, currentTarget } = /** @type {{target: Element, currentTarget: Element}} */ (
      /** @type {unknown} */ (event)
    );
    if (target.closest("a, button")) return;
    currentTarget.querySelector("a")?.focus();
    go(href);
  };
  return html`<li
    class="tile ${tile.archived ? "archived" : ""} ${isCarried(tile) ? "lifted" : ""}"
    data-card=${tile.id}
    @click=${open}
    @focusin=${() => (cursor.id = tile.id)}
    @keydown=${(/** @type {KeyboardEvent} */ event) => onTileKey(tile, event)}
  >
    <div class="head">
      <a class="title" data-route data-focus=${tile.id} href=${href} tabindex=${tabStop ? 0 : -1} draggable="false"
        >${tile.title}</a
      >
      ${
        settings.writable
          ? html`<button
              class="quiet"
              tabindex="-1"
              data-focus=${tile.id}
              aria-label="Move “${tile.title}”"
              aria-haspopup="menu"
              @click=${(/** @type {Event} */ event) => openMenu(tile, /** @type {HTMLElement} */ (event.currentTarget))}
            >
              ${icon("move")}
            </button>`
          : nothing
      }
    </div>
    <div class="meta">
      ${
        tile.priority === "normal"
          ? nothing
          : html`<span class="priority" data-priority=${tile.priority}>${tile.priority}</span>`
      }
      <span class="agent">${tile.agentId ? `@${tile.agentId}` : "unassigned"}</span>
      ${
        !param("board") && tile.boardId !== "default"
          ? html`<span class="label on-board" title="Board">${boardName(tile.boardId)}</span>`
          : nothing
      }
      ${tile.labels.map((label) => html`<span class="label">${label}</span>`)}
      ${tile.archived ? html`<span class="label">archived</span>` : nothing}
      ${
        tile.comments
          ? html`<span class="tally" title=${count(tile.comments, "comment")}>${icon("comment")}${tile.comments}</span>`
          : nothing
      }
      ${
        tile.diagnostics
          ? html`<span class="tally attention" title=${count(tile.diagnostics, "diagnostic")}
              >${icon("warn")}${tile.diagnostics}</span
            >`
          : nothing
      }
    </div>
    ${hold ? html`<p class="hold">${icon("wait")}${hold}</p>` : nothing}${verdictView(tile.verdict)}
  </li>`;
}
