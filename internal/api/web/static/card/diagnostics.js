// Signs that a card needs attention, each with what can be done about it.
import { call, settings } from "../api.js";
import { board } from "../board/cards.js";
import { words } from "../format.js";
import { readOnlyHint } from "../gateway.js";
import { html, nothing } from "../markup.js";
import { attempt } from "../toasts.js";
import { badge } from "../widgets.js";
import { form, listSection, reveal } from "./section.js";

/**
 * @param {CardView} view
 * @param {{kind: string, label: string}} action
 */
function actionView({ card, decision }, { kind, label }) {
  const { id, agentId } = card;
  if (kind === "open_session") return html`<button class="small" @click=${() => reveal("worker")}>${label}</button>`;
  if (kind === "reassign" && settings.writable) {
    const others = board.value?.agents.filter((agent) => agent.id !== agentId) ?? [];
    if (!others.length) return html`<span class="hint">There is no other agent to give it to.</span>`;
    return form(
      (fields) =>
        attempt(
          call("remit.card.takeBack", { id, ...fields }),
          ({ card, aborted }) => `${aborted ? "The run is stopped, and the" : "The"} card is with ${card.agentId}.`,
          card,
        ),
      html`<select name="agentId" aria-label="Agent">
          ${others.map((agent) => html`<option value=${agent.id}>${agent.id}</option>`)}</select
        ><button class="small">${label}</button>`,
    );
  }
  if (kind === "claim" && !decision?.allow)
    return html`<span class="hint">The gate denies this card. Fix that before anyone claims it.</span>`;
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    add_proof: () => reveal("proof"),
    unblock: () =>
      attempt(call("workboard.cards.unblock", { id }), ({ card }) => `The card is in ${words(card.status)}.`, card),
    claim: () =>
      attempt(
        call("workboard.cards.claim", { id, ownerId: "operator" }),
        ({ card }) => `The card is claimed for you, as “operator”, and is in ${words(card.status)}.`,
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
    { id: "diagnostics", title: "Diagnostics", none: "Nothing needs attention." },
    view.diagnostics,
    ({ severity, title, detail, actions }) =>
      html` <div class="line">${badge(severity)}<strong>${title}</strong></div>
        <p class="hint">${detail}</p>
        <div class="line">${actions.map((action) => actionView(view, action))}</div>`,
  );
}
