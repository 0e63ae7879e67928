// A card in its column.
import { settings } from "../api.js";
import { count } from "../format.js";
import { icon } from "../icons.js";
import { html, nothing } from "../markup.js";
import { address, go } from "../route.js";
import { badge } from "../widgets.js";
import { face } from "./cards.js";
import { isCarried, onTileKey } from "./keys.js";
import { openMenu } from "./menu.js";
import { cursor } from "./sight.js";

/**
 * @param {Verdict} verdict
 * @param {Face} face
 */
function verdictView({ allow, word, reasons = [], warnings = [], problem }, { ruling, heldBy, code, message }) {
  const causes = allow ? warnings : reasons;
  const tone = problem ? "unknown" : word === "denied" ? "denied" : causes.length ? "warned" : "allowed";
  return html`<div class="verdict ${tone}" title=${causes.map((cause) => cause.message).join("\n") || nothing}>
    <strong>${icon(tone === "allowed" ? "allow" : tone === "denied" ? "deny" : "warn")}${ruling}</strong>
    ${heldBy ? badge("passed", heldBy) : nothing} ${code ? html`<code>${code}</code>` : nothing}
    ${message ? html`<p>${message}</p>` : nothing}
  </div>`;
}

/**
 * @param {Tile} tile
 * @param {boolean} tabStop
 */
export function tileView(tile, tabStop) {
  const href = address({ card: tile.id });
  const shown = face(tile);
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
        >${shown.title}</a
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
      ${shown.priority ? html`<span class="priority" data-priority=${tile.priority}>${shown.priority}</span>` : nothing}
      <span class="assignee">${shown.agent}</span>
      ${shown.board ? html`<span class="label on-board" title="Board">${shown.board}</span>` : nothing}
      ${shown.labels.map((label) => html`<span class="label">${label}</span>`)}
      ${
        tile.comments
          ? html`<span class="tally" title=${count(tile.comments, "comment")}
              >${icon("comment")}${shown.comments}</span
            >`
          : nothing
      }
      ${
        tile.diagnostics
          ? html`<span class="tally attention" title=${count(tile.diagnostics, "diagnostic")}
              >${icon("warn")}${shown.diagnostics}</span
            >`
          : nothing
      }
    </div>
    ${shown.hold ? html`<p class="hold">${icon("wait")}${shown.hold}</p>` : nothing}${verdictView(tile.verdict, shown)}
  </li>`;
}
