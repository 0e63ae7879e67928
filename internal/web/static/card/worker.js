// Starting and stopping a card's worker, and the state of its session.
import { call, Query, settings } from "../api.js";
import { outcomeDetails } from "../board/dispatch.js";
import { sentence, when, words } from "../format.js";
import { whyNoWorkers } from "../gateway.js";
import { icon } from "../icons.js";
import { html, nothing, valueOf } from "../markup.js";
import { redraw } from "../screen.js";
import { attempt } from "../toasts.js";
import { badge, facts, options } from "../widgets.js";
import { section } from "./section.js";

export const session = new Query("remit.card.session");

/** @type {{engine: string, busy: boolean, refused?: Outcome}} */
const state = { engine: "", busy: false };

/** @param {Card} card */
export const sessionKeyOf = (card) => card.sessionKey ?? card.execution?.sessionKey;

/**
 * @param {Promise<unknown>} change
 * @param {string} done
 */
async function work(change, done) {
  [state.busy, state.refused] = [true, undefined];
  redraw();
  await attempt(change, done);
  state.busy = false;
  redraw();
}

/** @param {string} id */
async function run(id) {
  const outcome = await call("remit.card.run", { id, engine: state.engine });
  if (outcome.outcome === "started") return;
  state.refused = outcome;
  throw new Error("The worker was not started.");
}

/** @param {Card} card */
function controls(card) {
  const { id } = card;
  const why = whyNoWorkers();
  const off = why !== "" || state.busy;
  const startable = ["backlog", "todo", "ready"].includes(card.status) && !card.metadata?.archivedAt;
  const linked = sessionKeyOf(card) !== undefined;
  const running = card.status === "running" || session.value?.session?.state === "running";
  /** @type {import("../widgets.js").Option[]} */
  const engines = Object.entries(settings.engines).map(([name, model]) => [name, `${words(name)} (${model})`]);
  const choose = (/** @type {Event} */ event) => {
    state.engine = valueOf(event);
    redraw();
  };
  const hints = [
    !startable && "Only an unarchived card in Backlog, Todo or Ready can be run.",
    state.engine && settings.caller !== "operator.admin" && "The Gateway runs another model than the agent's only for remit serve --as operator.admin.",
  ];
  return html`<div class="line">
      <select name="engine" aria-label="Model" ?disabled=${off} @change=${choose}>${options([["", "The agent's default model"], ...engines], state.engine)}</select>
      <button id="run" class="primary" ?disabled=${off || !startable} @click=${() => work(run(id), "The worker has started.")}>${icon("run")}Run</button>
      <button id="open-session" ?disabled=${off || linked} title=${linked ? "The card has a session already." : "Links a new session, in which nothing runs yet."}
        @click=${() => work(call("remit.card.open", { id, engine: state.engine }), "A session is linked, and no work has started.")}>Open session</button>
      <button id="stop" class="danger" ?disabled=${off || !running} title="Aborts the run, and blocks the card."
        @click=${() => work(call("remit.card.stop", { id }), "The run is stopped, and the card is blocked.")}>Stop</button>
    </div>
    <p class="hint" id="why-off">${why || (state.busy ? "Asking the Gateway…" : hints.filter(Boolean).join(" "))}</p>
    ${state.refused?.cardId === id ? outcomeDetails(state.refused) : nothing}`;
}

/** @param {Card} card */
function sessionFacts(card) {
  const key = sessionKeyOf(card);
  const found = key ? session.value?.session : undefined;
  const { claim, stale, failureCount } = card.metadata ?? {};
  const trouble = session.error || found?.problem;
  return facts([
    ["Session", key ? html`<code class="path">${key}</code>` : "None is linked"],
    ["State", key && html`<span id="session-state">${found ? badge(found.state) : trouble ? nothing : "Asking…"}</span> <span class="hint">${trouble ? sentence(trouble) : ""}</span>`],
    ["Recorded run", found?.run && html`${badge(found.run.status)} ${when(found.run.observedAt)}`],
    ["Model", card.execution?.model],
    ["Claim", claim && html`${claim.ownerId}${claim.expiresAt ? html`, ${claim.expiresAt < Date.now() ? "expired" : "expires"} ${when(claim.expiresAt)}` : nothing}`],
    ["Stale", stale?.reason],
    ["Failures", failureCount ? String(failureCount) : undefined],
  ]);
}

/** @param {Card} card */
export const workerSection = (card) => section({ id: "worker", title: "Worker", open: true }, html`${controls(card)}${sessionFacts(card)}`);
