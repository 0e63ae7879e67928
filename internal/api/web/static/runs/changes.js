// What a run changed, in files and in Git.
import { count } from "../format.js";
import { html, nothing, visible } from "../markup.js";
import { badge, firstOf } from "../widgets.js";
import { name, otherRuns, runsAddress } from "./facts.js";

/** @type {Record<string, string>} */
const ways = {
  tool: "by a file tool",
  command: "during a command",
  background: "while its background process ran",
  undo: "by this undo",
  commit: "only in a commit",
};

/** @param {string} [by] */
export const howKnown = (by) => (by ? html`<span class="hint">${ways[by] ?? by}</span>` : nothing);

/**
 * @param {string[] | undefined} also
 * @param {RunListing} listing
 */
export const rivals = (also, listing) =>
  also?.length ? html`<p class="also">It could also have been made by ${otherRuns(also, listing)}.</p>` : nothing;

/**
 * @param {Run} run
 * @param {string} path as the record spells it
 */
const whole = (run, path) => (/^([A-Za-z]:)?\//.test(path) ? path : `${run.workspace}/${path}`);

/**
 * @param {Run} run
 * @param {Change} change
 * @param {RunListing} listing
 */
function changeView(run, { path, change, by, also, cannotUndo }, listing) {
  return html`<li>
    <div class="change">
      ${badge(change)}
      <span>
        <a data-route href=${runsAddress({ path: whole(run, path) })} title="Every run that changed it"
          >${name(path)}</a
        >
        ${howKnown(by)}
      </span>
    </div>
    ${rivals(also, listing)}
    ${cannotUndo ? html`<p class="lasting">Cannot be undone: ${visible(cannotUndo)}</p>` : nothing}
  </li>`;
}

/**
 * @param {Run} run
 * @param {RunListing} listing
 */
export function changesView(run, listing) {
  const total = run.changed.length + (run.unlisted ?? 0);
  if (!total) return html`<p class="hint">No change to a file is recorded${run.endedAt ? "" : " yet"}.</p>`;
  const listed = run.changed.slice(0, run.matched);
  const [shown, more] = firstOf(`changed ${run.id}`, listed, 10);
  const rest = total - listed.length;
  const whereIsTheRest = run.matched
    ? html`<a data-route href=${runsAddress({ run: run.id })}>${count(rest, "other change")} in this run</a>`
    : `The list leaves out ${count(rest, "change")}. A diff, an undo and a search by path have them too.`;
  return html`<h4>${count(total, "change")}</h4>
    <ul class="changes">
      ${shown.map((change) => changeView(run, change, listing))}
    </ul>
    ${more}${rest ? html`<p class="hint">${whereIsTheRest}</p>` : nothing}`;
}

/** @param {string} id */
const commitName = (id) => html`<code title=${id}>${id.slice(0, 12)}</code>`;

/** @param {string} repository */
const within = (repository) => (repository === "." ? nothing : html` in ${name(repository)}`);

/** @param {Commit} commit */
const commitView = ({ id, branch, repository }) =>
  html`<li class="change">
    ${badge("commit")}<span>${commitName(id)}${branch ? html` on ${name(branch)}` : nothing}${within(repository)}</span>
  </li>`;

/**
 * @param {string} word
 * @param {string} [branch]
 * @param {string} [commit]
 */
function position(word, branch, commit) {
  if (branch) return html` ${word} ${name(branch)}`;
  return commit ? html` ${word} ${commitName(commit)}` : nothing;
}

/** @type {Record<string, string>} */
const references = { branch: "Branch", tag: "Tag" };

/**
 * @param {Branch} branch
 * @param {RunListing} listing
 */
function branchView(branch, listing) {
  const from = position("from", branch.fromBranch, branch.from);
  const to = position(branch.change === "added" ? "at" : "to", branch.toBranch, branch.to);
  return html`<li>
    <div class="change">
      ${badge(branch.change)}
      <span>${references[branch.kind]} ${name(branch.name)}${from}${to}${within(branch.repository)}</span>
    </div>
    ${rivals(branch.also, listing)}
  </li>`;
}

/**
 * @param {Run} run
 * @param {RunListing} listing
 */
export function historyView({ id, commits, branches }, listing) {
  if (!commits.length && !branches.length) return nothing;
  const [shownBranches, moreBranches] = firstOf(`branches ${id}`, branches, 5);
  const [shownCommits, moreCommits] = firstOf(`commits ${id}`, commits, 5);
  return html`<h4>Branches and commits</h4>
    <ul class="changes">${shownBranches.map((branch) => branchView(branch, listing))}</ul>${moreBranches}
    <ul class="changes">${shownCommits.map(commitView)}</ul>${moreCommits}`;
}
