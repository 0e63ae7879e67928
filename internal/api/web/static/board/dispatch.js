// A dispatch pass: first what it would do, and then what it did.
import { call, messageOf } from "../api.js";
import { count, words } from "../format.js";
import { gateway, whyNoWorkers } from "../gateway.js";
import { reloadNow } from "../live.js";
import { html, nothing } from "../markup.js";
import { param } from "../route.js";
import { redraw } from "../screen.js";
import { badge, facts, firstOf, loaded, modal, notice, problem, reason } from "../widgets.js";
import { boardName } from "./cards.js";

/** @type {{boardId: string, value: Pass | undefined, error: string, busy: boolean} | undefined} */
let pass;

/**
 * @param {"remit.dispatch" | "remit.dispatch.preview"} method
 * @param {Pick<Outcome, "cardId" | "title" | "terms">[]} [previewed]
 */
async function run(method, previewed) {
  /** @type {NonNullable<typeof pass>} */
  const own = (pass = {
    boardId: pass?.boardId ?? param("board"),
    value: previewed && pass?.value,
    error: "",
    busy: method === "remit.dispatch",
  });
  redraw();
  try {
    own.value = await call(method, { boardId: own.boardId, previewed });
  } catch (error) {
    [own.value, own.error] = [undefined, messageOf(error)];
  }
  own.busy = false;
  gateway.read();
  redraw();
}

export const openDispatch = () => run("remit.dispatch.preview");

function close() {
  if (!pass?.busy) pass = undefined; // its outcomes are shown nowhere else
  redraw();
}

/** @param {Outcome} outcome */
function stateOf({ outcome, unconfirmed, waitingFor }) {
  if (unconfirmed) return "unknown";
  return outcome === "waiting" && waitingFor?.cause === "changed" ? "changed" : outcome;
}

/**
 * @param {string} state
 * @param {boolean} [dryRun]
 */
function stateBadge(state, dryRun) {
  if (state === "started") return badge(state, dryRun ? "Would start" : undefined);
  return badge(state === "refused" ? state : "waiting", words(state));
}

/**
 * @param {Outcome[]} outcomes
 * @param {boolean} [dryRun]
 */
function tally(outcomes, dryRun) {
  const number = (/** @type {string} */ state) => outcomes.filter((each) => stateOf(each) === state).length;
  const others = ["refused", "waiting", ...["changed", "unknown"].filter(number)];
  const counts = others.map((state) => `${number(state)} ${state}`);
  return `${number("started")} ${dryRun ? "would start" : "started"}, ${counts.join(", ")}.`;
}

/** @param {CardWorker} worker */
function workerFacts({ agent, folder, newWorktree, authority, heldBy }) {
  return facts([
    ["Agent", agent ?? "Unassigned"],
    ["Folder", folder && html`${newWorktree ? "A new worktree of" : nothing}<code class="path">${folder}</code>`],
    [
      "Authority",
      authority.unrestricted ? (heldBy ? "Held by the kernel" : "Unrestricted: the whole host") : undefined,
    ],
  ]);
}

/**
 * Why a card did not start, and what to know if it did.
 * @param {Outcome} outcome
 */
export function outcomeDetails({ reasons = [], warnings = [], waitingFor }) {
  return html`${waitingFor ? html`<p class="hint">${waitingFor.message}</p>` : nothing}
  ${reasons.map((each) => reason(each, "bad"))}${warnings.map((each) => reason(each, "warn"))}`;
}

/**
 * What started comes first, and then what the preview did not foresee.
 * @param {Outcome} outcome
 */
const rank = (outcome) => ["changed", "unknown", "started"].indexOf(stateOf(outcome));

/** @param {Pass} result */
function resultView({ outcomes, promoted, reclaimed, blocked, dryRun, gatewayUnavailable, problem: ended = "" }) {
  const [shown, more] = firstOf(
    "outcomes",
    outcomes.toSorted((a, b) => rank(b) - rank(a)),
  );
  const changed = { settled: promoted, released: reclaimed, blocked };
  return html` ${problem(ended && `the pass ended early: ${ended}`)}
    ${gatewayUnavailable ? notice("warn", "The Gateway was not there, so no worker was started.") : nothing}
    <p class="lead">
      ${dryRun ? "Dry run: nothing has changed." : "Done."}
      ${outcomes.length ? tally(outcomes, dryRun) : "No card is ready. Move one to Ready first."}
    </p>
    ${Object.entries(changed).map(([what, cards]) =>
      cards.length
        ? html`<p class="hint">
            ${count(cards.length, "card")} ${dryRun ? "would be" : ""} ${what}:
            ${cards
              .slice(0, 10)
              .map((card) => card.title)
              .join("; ")}
          </p>`
        : nothing,
    )}
    <ul class="rows">
      ${shown.map(
        (each) =>
          html`<li>
            <div class="line">
              ${stateBadge(stateOf(each), dryRun)}<strong>${each.title || each.cardId}</strong>
            </div>
            ${each.worker ? workerFacts(each.worker) : nothing}${outcomeDetails(each)}
          </li>`,
      )}
    </ul>
    ${more}`;
}

export function dispatchView() {
  if (!pass) return nothing;
  const off = whyNoWorkers();
  const previewed = (pass.value?.outcomes ?? []).map(({ cardId, title, terms }) => ({ cardId, title, terms }));
  const dispatch = () => run("remit.dispatch", previewed).then(reloadNow);
  const spent = pass.value ? !pass.value.dryRun : pass.error !== "";
  return modal(
    {
      kind: "sheet dispatch",
      title: pass.boardId ? `Dispatch the board ${boardName(pass.boardId)}` : "Dispatch all boards",
      close,
    },
    html`<div class="body" tabindex="0">${loaded(pass, resultView)}</div>
      <footer>
        <p class="hint">${pass.busy ? "Dispatching…" : off}</p>
        <button ?disabled=${pass.busy} @click=${close}>Close</button>
        ${spent ? html`<button id="preview-again" @click=${openDispatch}>Preview again</button>` : nothing}
        <button class="primary" ?disabled=${off !== "" || pass.busy || !pass.value?.dryRun} @click=${dispatch}>
          Dispatch now
        </button>
      </footer>`,
  );
}
