// A dispatch pass: first what it would do, and then what it did.
import { call, messageOf } from "../api.js";
import { count } from "../format.js";
import { gateway, whyNoWorkers } from "../gateway.js";
import { reloadNow } from "../live.js";
import { html, nothing } from "../markup.js";
import { param } from "../route.js";
import { redraw } from "../screen.js";
import { badge, firstOf, loaded, modal, notice, problem, reason } from "../widgets.js";
import { boardName } from "./cards.js";

/** @type {{boardId: string, value: Pass | undefined, error: string, busy: boolean} | undefined} */
let pass;

/**
 * @param {"remit.dispatch" | "remit.dispatch.preview"} method
 * @param {string[]} [only]
 */
async function run(method, only) {
  /** @type {NonNullable<typeof pass>} */
  const own = (pass = {
    boardId: pass?.boardId ?? param("board"),
    value: pass?.value,
    error: "",
    busy: method === "remit.dispatch",
  });
  redraw();
  try {
    own.value = await call(method, { boardId: own.boardId, only });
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
const stateOf = ({ outcome, unconfirmed }) => (unconfirmed ? "unconfirmed" : outcome);

/**
 * Why a card did not start, and what to know if it did.
 * @param {Outcome} outcome
 */
export function outcomeDetails({ reasons = [], warnings = [], waitingFor }) {
  return html`${waitingFor ? html`<p class="hint">${waitingFor.message}</p>` : nothing}
  ${reasons.map((each) => reason(each, "bad"))}${warnings.map((each) => reason(each, "warn"))}`;
}

/** @param {Pass} result */
function resultView({ outcomes, promoted, reclaimed, blocked, dryRun, gatewayUnavailable, problem: ended = "" }) {
  const number = (/** @type {string} */ kind) => outcomes.filter((each) => stateOf(each) === kind).length;
  const [shown, more] = firstOf(
    "outcomes",
    outcomes.toSorted((a, b) => Number(b.outcome === "started") - Number(a.outcome === "started")),
  );
  const label = (/** @type {string} */ kind) =>
    kind === "started" && dryRun ? "Would start" : kind === "unconfirmed" ? "Unknown" : undefined;
  const changed = { settled: promoted, released: reclaimed, blocked };
  return html` ${problem(ended && `the pass ended early: ${ended}`)}
    ${gatewayUnavailable ? notice("warn", "The Gateway was not there, so no worker was started.") : nothing}
    <p class="lead">
      ${dryRun ? "Dry run: nothing has changed." : "Done."}
      ${
        outcomes.length
          ? `${number("started")} ${
              dryRun ? "would start" : "started"
            }, ${number("refused")} refused, ${number("waiting")} waiting${
              number("unconfirmed") ? `, ${number("unconfirmed")} unknown` : ""
            }.`
          : "No card is ready. Move one to Ready first."
      }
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
              ${badge(stateOf(each), label(stateOf(each)))}<strong>${each.title || each.cardId}</strong>
            </div>
            ${outcomeDetails(each)}
          </li>`,
      )}
    </ul>
    ${more}`;
}

export function dispatchView() {
  if (!pass) return nothing;
  const off = whyNoWorkers();
  const listed = (pass.value?.outcomes ?? []).filter((each) => each.outcome === "started").map((each) => each.cardId);
  const dispatch = () => run("remit.dispatch", listed).then(reloadNow);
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
        <button class="primary" ?disabled=${off !== "" || pass.busy || !pass.value?.dryRun} @click=${dispatch}>
          Dispatch now
        </button>
      </footer>`,
  );
}
