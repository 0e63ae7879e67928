// Pieces that the findings and the access map share.
import { html } from "../markup.js";
import { cardLink } from "../widgets.js";

/** @param {Subject} subject */
export const subjectView = ({ kind, id, name }) =>
  html`<span class="subject"><span class="hint">${kind}</span>
    ${kind === "card" ? cardLink(id, name) : html`<span>${name || id}</span>`}</span>`;

/**
 * A message, a fix or a note. Only the server can tell its own backticks from those of a path or a title.
 * @param {string} text @param {Review} review
 */
export function prose(text, { view }) {
  const parts = (text.includes("`") && view.code?.find((parts) => parts.join("`") === text)) || [text];
  return parts.map((part, i) => (i % 2 ? html`<code>${part}</code>` : html`${part}`));
}
