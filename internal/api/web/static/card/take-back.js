// Taking a card from its worker, and giving it to another agent.
import { call } from "../api.js";
import { board } from "../board/cards.js";
import { sentence, words } from "../format.js";
import { html, nothing } from "../markup.js";
import { redraw } from "../screen.js";
import { attempt } from "../toasts.js";
import { notDone, Refusal } from "./refusal.js";
import { form } from "./section.js";

/** @type {{cardId: string, agentId: string, refusal: Refusal} | undefined} the last hand-over, if it was refused */
let refused;

/**
 * @param {TakenBack} result
 * @param {string} [agentId]
 */
function whereItIs({ card, next }, agentId) {
  const status = words(card.status);
  if (card.status === "done") return `the card is in ${status}`;
  if (!agentId) return `the card is free, in ${status}`;
  const folder = next?.worker?.folder;
  return `the card is with ${card.agentId}, in ${status}${folder ? `, and its folder is ${folder}` : ""}`;
}

/**
 * Gives what to tell the user. A worker that may still be running is a failure, although the card is free.
 * @param {Card} card
 * @param {string} [agentId]
 */
export async function takeBack({ id }, agentId) {
  const result = await call("remit.card.takeBack", { id, agentId });
  const place = whereItIs(result, agentId);
  if (result.unreached) {
    const warning = "the Gateway was not reached, so the worker may still be running";
    throw new Error(`${place}, but ${warning}. ${sentence(result.unreached)}`);
  }
  return result.aborted ? `the run is stopped, and ${place}.` : `${place}. No run was stopped.`;
}

/**
 * @param {Card} card
 * @param {string} agentId
 */
async function handOver(card, agentId) {
  const ask = async () => (await call("remit.card.takeBack", { id: card.id, agentId, dryRun: true })).next;
  forgetRefusal();
  const next = await ask();
  if (next?.outcome !== "refused") return takeBack(card, agentId);
  refused = { cardId: card.id, agentId, refusal: new Refusal(next, ask) };
  throw notDone(`agent ${agentId} could not start it, so nothing was stopped or changed`, next);
}

function forgetRefusal() {
  refused = undefined;
  redraw();
}

/**
 * @param {CardView} view
 * @param {string} label
 */
export function handOverForm(view, label) {
  const { card } = view;
  const others = board.value?.agents.filter((agent) => agent.id !== card.agentId) ?? [];
  if (!others.length) return html`<span class="hint">There is no other agent to give it to.</span>`;
  return form(
    (fields) => attempt(handOver(card, String(fields.agentId)), (told) => told, card),
    html`<select name="agentId" aria-label="Agent" @change=${forgetRefusal}>
        ${others.map((agent) => html`<option value=${agent.id}>${agent.id}</option>`)}</select
      ><button class="small" title="Stops any run, if that agent could then start the card.">${label}</button>`,
  );
}

/**
 * Why the card was not given to another agent.
 * @param {CardView} view
 */
export function handOverRefusal(view) {
  if (refused?.cardId !== view.card.id) return nothing;
  const reasons = refused.refusal.view(view);
  if (reasons === nothing) return nothing;
  return html`<p class="hint">
      Agent ${refused.agentId} could not start this card, which would keep its folder and its authority:
    </p>
    ${reasons}`;
}
