// Signs that a card needs attention, each with what can be done about it.
import { call, settings } from "../api.js";
import { words } from "../format.js";
import { readOnlyHint } from "../gateway.js";
import { html, nothing } from "../markup.js";
import { attempt } from "../toasts.js";
import { badge } from "../widgets.js";
import { listSection, reveal } from "./section.js";
import { handOverForm, handOverRefusal } from "./take-back.js";

/**
 * Unblocking changes only the status, so this says what is left.
 * @param {Card} card
 * @param {Decision} [decision]
 */
function unblocked({ status, metadata }, decision) {
  const left = [
    metadata?.claim && "It is still claimed, and no run was stopped.",
    decision && !decision.allow && "The gate still denies it.",
  ];
  return [`The card is in ${words(status)}.`, ...left.filter(Boolean)].join(" ");
}

/**
 * @param {CardView} view
 * @param {{kind: string, label: string}} action
 */
function actionView(view, { kind, label }) {
  const { card, decision } = view;
  const { id } = card;
  if (kind === "open_session") return html`<button class="small" @click=${() => reveal("worker")}>${label}</button>`;
  if (kind === "reassign" && settings.writable) return handOverForm(view, label);
  if (kind === "claim" && !decision?.allow)
    return html`<span class="hint">The gate denies this card. Fix that before anyone claims it.</span>`;
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    add_proof: () => reveal("proof"),
    unblock: () => attempt(call("workboard.cards.unblock", { id }), ({ card }) => unblocked(card, decision), card),
    claim: () =>
      attempt(
        call("workboard.cards.claim", { id, ownerId: "operator" }),
        ({ card }) =>
          `The card is claimed for you, as “operator”, and is in ${words(card.status)}. No worker was started.`,
        card,
      ),
  };
  return html`<button
    class="small"
    data-action=${kind}
    ?disabled=${!settings.writable || !actions[kind]}
    title=${settings.writable ? nothing : readOnlyHint}
    @click=${actions[kind]}
  >
    ${label}
  </button>`;
}

/** @param {CardView} view */
export function diagnosticsSection(view) {
  return listSection(
    { id: "diagnostics", title: "Diagnostics", none: "Nothing needs attention.", after: handOverRefusal(view) },
    view.diagnostics,
    ({ severity, title, detail, actions }) =>
      html` <div class="line">${badge(severity)}<strong>${title}</strong></div>
        <p class="hint">${detail}</p>
        <div class="line">${actions.map((action) => actionView(view, action))}</div>`,
  );
}
