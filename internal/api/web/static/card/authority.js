// A card's stored authority in words, and the change of it that cures a denial.
import { call, settings } from "../api.js";
import { html, nothing } from "../markup.js";
import { attempt } from "../toasts.js";

const mostRootsNamed = 3;

/** @param {Authority} [authority] */
function authorityText(authority) {
  if (!authority) return "none";
  if (authority.unrestricted) return "the whole host";
  const { roots = [], writable } = authority;
  const unnamed = roots.length > mostRootsNamed ? ` and ${roots.length - mostRootsNamed} more` : "";
  const folders = roots.slice(0, mostRootsNamed).join(", ") + unnamed;
  return roots.length ? `${writable ? "read and write" : "read only"} in ${folders}` : "no folder";
}

/** @param {Card} card */
const authorityOf = (card) => card.metadata?.automation?.workspaceAccess;

/**
 * What a write has made of a card's authority, if it has changed that.
 * @param {Card} before
 * @param {Card} after
 */
export const authorityChange = (before, after) =>
  JSON.stringify(authorityOf(before)) === JSON.stringify(authorityOf(after))
    ? ""
    : `Its authority is now ${authorityText(authorityOf(after))}.`;

/** @param {string[]} codes */
const codeList = (codes) => codes.map((code, i) => html`${i ? ", " : ""}<code>${code}</code>`);

/** @param {CardView} view */
export function cureView({ card, cure }) {
  if (!cure || !settings.writable) return nothing;
  const { authority, judgedAs, cures, leaves } = cure;
  const { id, updatedAt: expectedUpdatedAt } = card;
  // Naming the workspace is what stamps the card, and null leaves the workspace as it is.
  const apply = () =>
    confirm(`Change the card's authority from ${authorityText(authorityOf(card))} to ${authorityText(authority)}?`) &&
    attempt(
      call("workboard.cards.update", { id, expectedUpdatedAt, patch: { workspace: null } }),
      (answer) => authorityChange(card, answer.card) || "Its authority has not changed.",
      card,
    );
  return html`<div id="cure" class="notice ${authority.unrestricted ? "warn" : "info"}">
    <p>
      You can make the card's authority <strong>${authorityText(authority)}</strong>. If <code>${judgedAs}</code> starts
      it, that cures ${codeList(cures)}, and
      ${leaves.length ? html`the card is still denied for ${codeList(leaves)}` : "the card is allowed"}.
    </p>
    <p><button id="save-workspace" class="small" @click=${apply}>Give the card this authority</button></p>
  </div>`;
}
