// One run, as the page of runs and a card's panel both show it.
import { remit } from "../api.js";
import { count, when } from "../format.js";
import { html, nothing, visible } from "../markup.js";
import { verdictBadge } from "../steps.js";
import { badge, cardLink, command, notice } from "../widgets.js";
import { changesView, historyView } from "./changes.js";
import { diffView } from "./diff.js";
import { factsView, isUnfinished, kindOf, name, otherRuns, runLink } from "./facts.js";

/** @param {Run} run */
function badges(run) {
  const observed = run.mode === "observe";
  return [
    run.endedAt ? nothing : badge("running"),
    run.background ? badge("running", "A process of it still runs") : nothing,
    observed ? badge("observed", "Observe mode") : nothing,
    run.cardId && !run.allow ? verdictBadge(run.verdict) : nothing,
    run.revoked && !observed ? badge("killed", "Stopped") : nothing,
    run.undonePartly ? badge("warning", "Partly undone") : nothing,
    run.undoneBy.length && !run.undonePartly ? badge("done", "Undone") : nothing,
  ];
}

/** @param {Run} run */
function revocation({ revoked, mode }) {
  if (!revoked) return nothing;
  return mode === "observe"
    ? notice("warn", html`remit only observed, so the run went on. Enforcing would have ended it: ${visible(revoked)}.`)
    : notice("warn", html`remit stopped this run: ${visible(revoked)}.`);
}

/** @param {Planted} finding */
function findingView({ code, what, path, suppressed }) {
  const advice = suppressed ? `Suppressed: ${suppressed}` : "Read it before you use Git there, then remove it.";
  return html`<div class="reason ${suppressed ? "plain" : "bad"}">
    <code class="code">${code}</code>
    <p>It left ${visible(what)} in ${name(path)}, which Git would run on the host.</p>
    <p class="fix">${advice}</p>
  </div>`;
}

/** @param {Run} run */
function uncertainView({ uncertain }) {
  if (!uncertain.length) return nothing;
  return html`<h4>Uncertain</h4>
    <ul class="uncertain">${uncertain.map((why) => html`<li>${visible(why)}</li>`)}</ul>`;
}

/**
 * @param {Run} run
 * @param {RunListing} listing
 */
function undoView(run, listing) {
  if (!run.hasCheckpoint)
    return html`<p class="lasting">An earlier remit recorded it with no checkpoint, so it has no diff and no undo.</p>`;
  const how = run.undonePartly ? "partly undone" : "undone";
  const undone = html`<p>It has been ${how} by ${otherRuns(run.undoneBy, listing)}, which lists what it put back.</p>`;
  const lasting = run.changed.filter((change) => change.cannotUndo).length;
  return html`<h4>Undo</h4>
    ${run.undoneBy.length ? undone : nothing}
    ${lasting ? html`<p class="lasting">${count(lasting, "change")} cannot be undone.</p>` : nothing}
    ${command(remit("runs undo", run.id))}
    <p class="hint">
      Run it in a terminal${isUnfinished(run) ? " once this run has stopped writing" : ""}. It shows its plan first.
    </p>`;
}

/**
 * @param {Run} run
 * @param {RunListing} listing
 * @param {import("./diff.js").OpenDiffs} diffs
 */
export function runView(run, listing, diffs) {
  const hasChanges = run.changed.length + run.commits.length + run.branches.length > 0;
  return html`<li class="recorded" data-run=${run.id}>
    <div class="line">
      <h3>${run.cardId ? cardLink(run.cardId, run.title) : kindOf(run)}</h3>
      ${badges(run)}<span class="hint push">Run ${runLink(run.id)}</span>${when(run.startedAt)}
    </div>
    ${revocation(run)}${run.findings.map(findingView)}
    <div class="sides">
      ${factsView(run, listing)}
      <div class="inside">
        ${changesView(run, listing)}${historyView(run, listing)}${uncertainView(run)}
        ${hasChanges ? undoView(run, listing) : nothing}
      </div>
    </div>
    ${hasChanges && run.hasCheckpoint ? diffView(run, listing, diffs) : nothing}
  </li>`;
}
