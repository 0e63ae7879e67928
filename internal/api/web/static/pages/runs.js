// The record of runs: who changed which file.
import { remit } from "../api.js";
import { count, dateTime, when } from "../format.js";
import { html, nothing, visible } from "../markup.js";
import { go, param } from "../route.js";
import { callsView, name, runLink, runsAddress } from "../runs/facts.js";
import { RunList } from "../runs/list.js";
import { emptyState, firstOf, loaded, notice, options } from "../widgets.js";

const list = new RunList(() => {
  if (location.pathname !== runsPage.path) return undefined;
  return { run: param("run"), path: param("path"), agent: param("agent"), since: param("since") };
});

const showAll = () => html`<a data-route href=${runsAddress({})}>Show all runs</a>`;

/** @param {RunListing} listing */
function whyEmpty({ path }) {
  if (path) {
    return emptyState(
      "No run matches",
      html`No such run has a change recorded at ${name(path)}. People, other programs and agents that are not bound
        leave no record; <code>${remit("grants")}</code> shows who is bound. ${showAll()}`,
    );
  }
  if (param("agent") || param("since") || param("run"))
    return emptyState("No run matches", html`Try another agent or a longer time. ${showAll()}`);
  return emptyState(
    "No runs are recorded",
    html`After <code>${remit("plugin install")}</code>, each card's worker leaves one. So does each turn that changes a
      file, once <code>${remit("grant")}</code> has bound its agent.`,
  );
}

/** @param {RunListing} listing */
function unwatchedView({ unwatched, moreUnwatched = 0 }) {
  if (!unwatched.length) return nothing;
  const [shown, more] = firstOf("unwatched", unwatched, 10);
  /** @param {Unwatched} run */
  const row = ({ id, agent, sessionKey, startedAt, why }) => html`<li>
    <div class="line"><span>Run ${runLink(id)} of ${visible(agent)}</span>${name(sessionKey)}${when(startedAt)}</div>
    <p class="hint">${visible(why)}</p>
  </li>`;
  const number = moreUnwatched
    ? `the newest ${unwatched.length} of ${unwatched.length + moreUnwatched}`
    : unwatched.length;
  return html`<h2>Runs that could have written there unseen <span class="number">${number}</span></h2>
    <ul id="unwatched" class="rows boxed">${shown.map(row)}</ul>${more}`;
}

/** @param {RunListing} listing */
function talliesView({ withoutCard }) {
  if (!withoutCard.length) return nothing;
  const [shown, more] = firstOf("tallies", withoutCard, 10);
  /** @param {Tally} tally */
  const row = (tally) => html`<li>
    <div class="line">
      <strong>${visible(tally.agent)}</strong>
      <span class="when">${dateTime(tally.first)} to ${dateTime(tally.last)}</span>
    </div>
    <p class="hint">${callsView(tally, { agent: tally.agent })}</p>
  </li>`;
  return html`<h2>Calls of sessions with no card <span class="number">also of turns that changed nothing</span></h2>
    <ul class="rows boxed">${shown.map(row)}</ul>${more}`;
}

/** @param {RunListing} listing */
function heading({ runs, more, path }) {
  if (param("run")) return html`<p>${showAll()}</p>`;
  return html`<h2>
    <span>Runs${path ? html` that changed ${name(path)}` : nothing}</span>
    <span class="number">${more ? "the newest " : ""}${runs.length.toLocaleString("en")}</span>
  </h2>`;
}

/** @param {RunListing} listing */
function content(listing) {
  const { runs, damaged } = listing;
  const damage = `${count(damaged, "damaged file")} of the record could not be read.`;
  return html`${damaged ? notice("warn", damage) : nothing}
    ${runs.length ? heading(listing) : whyEmpty(listing)}${list.view(listing)}
    ${unwatchedView(listing)}${talliesView(listing)}`;
}

function results() {
  const { value, error } = list.query;
  const wayOut = location.search ? showAll() : nothing;
  const advice = html`<p>Change the filters, or press Refresh to try again. ${wayOut}</p>`;
  return html`${loaded(list.query, content)}${error && !value ? advice : nothing}`;
}

/** @param {SubmitEvent} event */
function filter(event) {
  event.preventDefault();
  const fields = [...new FormData(/** @type {HTMLFormElement} */ (event.currentTarget))];
  go(runsAddress(Object.fromEntries(fields.map(([field, value]) => [field, String(value).trim()]))));
}

/** @param {Event} event */
const submit = (event) => /** @type {HTMLSelectElement} */ (event.currentTarget).form?.requestSubmit();

/** @type {import("../widgets.js").Option[]} */
const ages = [
  ["", "Any time"],
  ["1h", "The last hour"],
  ["24h", "The last 24 hours"],
  ["7d", "The last 7 days"],
  ["30d", "The last 30 days"],
];

function toolbar() {
  const { runs = [], withoutCard = [] } = list.query.value ?? {};
  const agents = new Set([...runs, ...withoutCard].map(({ agent }) => agent).filter(Boolean));
  return html`<form class="toolbar run-filters" @submit=${filter}>
    <input
      name="path"
      aria-label="Path"
      aria-keyshortcuts="/"
      placeholder="A file or a folder, such as ~/notes"
      .value=${param("path")}
    />
    <input name="agent" aria-label="Agent" placeholder="Any agent" list="agents" .value=${param("agent")} />
    <datalist id="agents">${[...agents].sort().map((agent) => html`<option value=${agent}></option>`)}</datalist>
    <select name="since" aria-label="Since" class=${param("since") ? "chosen" : ""} @change=${submit}>
      ${options(ages, param("since"))}
    </select>
    <button>Filter</button>
  </form>`;
}

/** @type {Page} */
export const runsPage = {
  path: "/runs",
  title: "Runs",
  load: (afresh) => list.load(afresh),
  view: () => html`${toolbar()}<div class="page" tabindex="0">${results()}</div>`,
};
