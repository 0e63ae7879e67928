// Signs that a card needs attention, each with what can be done about it.
import { call, settings } from "../api.js";
import { board } from "../board/cards.js";
import { readOnlyHint } from "../gateway.js";
import { html, nothing } from "../markup.js";
import { attempt } from "../toasts.js";
import { badge } from "../widgets.js";
import { form, listSection, reveal } from "./section.js";

/**
 * @param {Card} card
 * @param {{kind: string, label: string}} action
 */
function actionView({ id, agentId }, { kind, label }) {
  if (kind === "open_session") return html`<button class="small" @click=${() => reveal("worker")}>${label}</button>`;
  if (kind === "reassign" && settings.writable) {
    const others = board.value?.agents.filter((agent) => agent.id !== agentId) ?? [];
    return form(
      (fields) => attempt(call("workboard.cards.reassign", { id, ...fields }), "The card has another agent."),
      html`<input name="agentId" aria-label="Agent" placeholder="Agent" list="other-agents" required />
        <datalist id="other-agents">${others.map((agent) => html`<option value=${agent.id}></option>`)}</datalist>
        <button class="small">${label}</button>`,
    );
  }
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    add_proof: () => reveal("proof"),
    unblock: () => attempt(call("workboard.cards.unblock", { id }), "The card is in Todo again."),
    claim: () => attempt(call("workboard.cards.claim", { id, ownerId: "operator" }), "The card is claimed for you, as “operator”."),
  };
  return html`<button class="small" data-action=${kind} ?disabled=${!settings.writable || !actions[kind]} title=${settings.writable ? nothing : readOnlyHint}
    @click=${actions[kind]}>${label}</button>`;
}

/** @param {CardView} view */
export function diagnosticsSection({ card, diagnostics }) {
  return listSection({ id: "diagnostics", title: "Diagnostics", none: "Nothing needs attention." }, diagnostics, ({ severity, title, detail, actions }) => html`
    <div class="line">${badge(severity)}<strong>${title}</strong></div>
    <p class="hint">${detail}</p>
    <div class="line">${actions.map((action) => actionView(card, action))}</div>`);
}
