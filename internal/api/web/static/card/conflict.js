// Choosing, for each part of a card that two people have changed, whose version stays.
import { html, live, nothing } from "../markup.js";
import { redraw } from "../screen.js";
import { notice } from "../widgets.js";
import { fieldNames, partText, take } from "./draft.js";

/** @typedef {import("./saving.js").Edit} Edit */
/** @typedef {import("./saving.js").Clash} Clash */

/**
 * The fields show the choice at once, and it can be taken back until the card is saved.
 * @param {Edit} edit
 * @param {Clash} clash
 * @param {"mine" | "theirs"} side
 */
function keep({ draft, base }, clash, side) {
  const mine = clash.mine ?? { ...draft };
  take(clash.part, draft, side === "mine" ? mine : base);
  [clash.kept, clash.mine] = [side, side === "mine" ? undefined : mine];
  redraw();
}

/**
 * @param {Edit} edit
 * @param {Clash} clash
 */
function clashView(edit, clash) {
  const { part, kept, mine = edit.draft } = clash;
  /** @type {(side: "mine" | "theirs", version: import("./draft.js").Draft) => View} */
  const choice = (side, version) =>
    html`<td>
      <label class="version">
        <input
          type="radio"
          name="keep-${part}"
          value=${side}
          aria-label="${fieldNames[part]}: keep ${side}"
          .checked=${live(kept === side)}
          @change=${() => keep(edit, clash, side)}
        /><span class="text">${partText(part, version) || "(empty)"}</span>
      </label>
    </td>`;
  return html`<tr>
    <th>${fieldNames[part]}</th>
    ${choice("theirs", edit.base)}${choice("mine", mine)}
  </tr>`;
}

/**
 * @param {Edit} edit
 * @param {() => void} save
 */
export function conflictView(edit, save) {
  if (!edit.clashes.length) return nothing;
  const keepAll = (/** @type {"mine" | "theirs"} */ side) => {
    for (const clash of edit.clashes) keep(edit, clash, side);
    if (side === "mine") save();
  };
  return html`<div id="conflict" role="alert" tabindex="-1">
    ${notice(
      "warn",
      html`<p>
          <strong>This card was changed elsewhere while you were editing.</strong> Choose what to keep of each field,
          and then save.
        </p>
        <table class="compare">
          <thead>
            <tr>
              <th>Field</th>
              <th>Theirs</th>
              <th>Yours</th>
            </tr>
          </thead>
          <tbody>
            ${edit.clashes.map((clash) => clashView(edit, clash))}
          </tbody>
        </table>
        <div class="line">
          <button type="button" id="keep-theirs" @click=${() => keepAll("theirs")}>Keep all of theirs</button>
          <button type="button" id="overwrite" class="danger" @click=${() => keepAll("mine")}>
            Save all of mine over theirs
          </button>
        </div>`,
    )}
  </div>`;
}
