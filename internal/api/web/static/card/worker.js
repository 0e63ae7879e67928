// Starting and stopping a card's worker, and the state of its session.
import { call, Query, remit, settings } from "../api.js";
import { sentence, when, words } from "../format.js";
import { gateway, whyNoWorkers } from "../gateway.js";
import { icon } from "../icons.js";
import { isCatchingUp } from "../live.js";
import { html, nothing, valueOf } from "../markup.js";
import { redraw } from "../screen.js";
import { attempt } from "../toasts.js";
import { badge, facts, options } from "../widgets.js";
import { notDone, Refusal } from "./refusal.js";
import { section } from "./section.js";
import { takeBack } from "./take-back.js";

export const session = new Query("remit.card.session");

/** @typedef {{engine: string, busy: boolean, refusal?: Refusal}} State */

/** @type {Map<string, State>} by card */
const states = new Map();

/** @param {Card} card */
export const sessionKeyOf = (card) => card.sessionKey ?? card.execution?.sessionKey;

/** @param {Card} card */
export const isTaken = (card) =>
  card.status === "running" || card.execution?.status === "running" || card.metadata?.claim !== undefined;

/**
 * @template T
 * @param {Card} card
 * @param {State} state
 * @param {Promise<T>} change
 * @param {(result: T) => string} done
 */
async function work(card, state, change, done) {
  [state.busy, state.refusal] = [true, undefined];
  redraw();
  await attempt(change, done, card);
  state.busy = false;
  gateway.read();
  redraw();
}

/** @param {CardView} view */
function controls(view) {
  const { card, terms = "" } = view;
  const { id } = card;
  const state = states.get(id) ?? { engine: "", busy: false };
  states.set(id, state);
  const why = whyNoWorkers();
  const off = why !== "" || state.busy;
  const startable = ["backlog", "todo", "ready"].includes(card.status) && !card.metadata?.archivedAt;
  // The terms from before the user's own change would be refused.
  const mayRun = !off && startable && !isCatchingUp();
  const linked = sessionKeyOf(card) !== undefined;
  const running = card.status === "running" || session.about({ id }).value?.session?.state === "running";
  /** @type {import("../widgets.js").Option[]} */
  const engines = Object.entries(settings.engines).map(([name, model]) => [name, `${words(name)} (${model})`]);
  const choose = (/** @type {Event} */ event) => {
    [state.engine, state.refusal] = [valueOf(event), undefined];
    redraw();
  };
  const start = async () => {
    const params = { id, engine: state.engine };
    const outcome = await call("remit.card.run", { ...params, terms });
    if (outcome.outcome === "started") return;
    state.refusal = new Refusal(outcome, () => call("remit.card.run", { ...params, dryRun: true }));
    throw notDone("the worker was not started", outcome);
  };
  const run = () => work(card, state, start(), () => "the worker has started.");
  const open = () =>
    work(
      card,
      state,
      call("remit.card.open", { id, engine: state.engine }),
      () => "a session is linked, and no work has started.",
    );
  const stop = () =>
    work(
      card,
      state,
      call("remit.card.stop", { id }),
      ({ card, aborted }) =>
        `${
          aborted ? "the run is stopped" : "the Gateway had no run left to stop"
        }, and the card ${card.status === "done" ? "stays" : "is"} ${words(card.status)}.`,
    );
  const free = () => work(card, state, takeBack(card), (told) => told);
  const hints = [
    !startable && "Only an unarchived card in Backlog, Todo or Ready can be run.",
    state.engine &&
      settings.caller !== "operator.admin" &&
      `The Gateway runs another model than the agent's only for ${remit("serve --as operator.admin")}.`,
  ];
  return html`<div class="line">
      <select name="engine" aria-label="Model" ?disabled=${off} @change=${choose}>
        ${options([["", "The agent's default model"], ...engines], state.engine)}
      </select>
      <button id="run" class="primary" ?disabled=${!mayRun} @click=${run}>${icon("run")}Run</button>
      <button
        id="open-session"
        ?disabled=${off || linked}
        title=${linked ? "The card has a session already." : "Links a new session, in which nothing runs yet."}
        @click=${open}
      >
        Open session
      </button>
      <button
        id="stop"
        class="danger"
        ?disabled=${off || !running}
        title="Aborts the run, and blocks the card unless it is done."
        @click=${stop}
      >
        Stop
      </button>
      ${
        isTaken(card) && settings.writable
          ? html`<button
              id="take-back"
              ?disabled=${state.busy}
              title="Ends any run, and releases the claim."
              @click=${free}
            >
              ${running ? "Take it back" : "Release the claim"}
            </button>`
          : nothing
      }
    </div>
    <p class="hint" id="why-off">${why || (state.busy ? "Asking the Gateway…" : hints.filter(Boolean).join(" "))}</p>
    ${state.refusal && !state.busy ? state.refusal.view(view) : nothing}`;
}

/** @param {Card} card */
function sessionFacts(card) {
  const key = sessionKeyOf(card);
  const { value, error } = session.about({ id: card.id });
  const found = key ? value?.session : undefined;
  const { claim, stale, failureCount } = card.metadata ?? {};
  const trouble = error || found?.problem;
  return facts([
    ["Session", key ? html`<code class="path">${key}</code>` : "None is linked"],
    [
      "State",
      key &&
        html`<span id="session-state">${found ? badge(found.state) : trouble ? nothing : "Asking…"}</span>
          <span class="hint">${trouble ? sentence(trouble) : ""}</span>`,
    ],
    ["Recorded run", found?.run && html`${badge(found.run.status)} ${when(found.run.observedAt)}`],
    ["Model", card.execution?.model],
    [
      "Claim",
      claim &&
        html`${claim.ownerId}${
          claim.expiresAt
            ? html`, ${claim.expiresAt < Date.now() ? "expired" : "expires"} ${when(claim.expiresAt)}`
            : nothing
        }`,
    ],
    ["Stale", stale?.reason],
    ["Failures", failureCount ? String(failureCount) : undefined],
  ]);
}

/** @param {CardView} view */
export const workerSection = (view) =>
  section({ id: "worker", title: "Worker", open: true }, html`${controls(view)}${sessionFacts(view.card)}`);
