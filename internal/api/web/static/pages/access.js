// The review of host-path access: its findings, and who reaches each path.
import { findingsView } from "../access/findings.js";
import { answerView, mapView, routesView } from "../access/holders.js";
import { prose } from "../access/parts.js";
import { Query } from "../api.js";
import { html, nothing } from "../markup.js";
import { address, go, param } from "../route.js";
import { filterSelect, loaded, notice, searchBox } from "../widgets.js";

const review = new Query("remit.audit");

// Only the server can tell where a path leads, so a search for one is put to it.
const searchesPath = () => /^(~|\/|\.\.?\/|[A-Za-z]:[\\/])/.test(param("q").trim());
const searchText = () => (searchesPath() ? "" : param("q"));
const wantedPath = () => (searchesPath() ? param("q").trim() : param("path"));
let askedPath = "";

function load() {
  askedPath = wantedPath();
  return review.read({ path: askedPath });
}

// Each question is a whole review, so none is asked while a path is still being typed.
const TYPING_PAUSE = 250;
let typing = 0;

function searchChanged() {
  clearTimeout(typing);
  typing = setTimeout(
    () => location.pathname === accessPage.path && askedPath !== wantedPath() && load(),
    TYPING_PAUSE,
  );
}

/** @param {Review} result */
function notSeenView(result) {
  const { partial, notSeen } = result.evidence;
  if (!notSeen.length) return nothing;
  const notes = notSeen.map((note, i) => html`${i ? "; " : ""}${prose(note, result)}`);
  const heading = partial ? "This review is partial. Not seen:" : "Not seen:";
  return notice(partial ? "warn" : "plain", html`<strong>${heading}</strong> ${notes}`);
}

/** @param {Review} result */
function grantsView({ evidence: { grants }, view }) {
  if (!grants) return nothing;
  return notice(grants.counted && !grants.inDoubt ? "plain" : "warn", html`<span id="grants">${view.grants}</span>`);
}

/** @param {Review} result */
function expiredView({ view: { expired } }) {
  return expired
    ? notice("warn", html`<div id="expired">${expired.map((line) => html`<p>${line}</p>`)}</div>`)
    : nothing;
}

/** @param {Review} result */
function content(result) {
  const [{ path }, search] = [result.evidence, searchText()];
  const findings = findingsView(result, search);
  return html`${notSeenView(result)}${grantsView(result)}${expiredView(result)}${
    path
      ? html`<div class="halves">${answerView(result, path, search)}${findings}</div>`
      : html`<div class="halves">${findings}${mapView(result, search)}</div>${routesView(result, search)}`
  }`;
}

/** @param {SubmitEvent} event */
function askAboutPath(event) {
  event.preventDefault();
  const form = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
  go(address({ q: searchText(), path: String(form.get("path")).trim() }));
}

/** @type {[string, string][]} */
const SEVERITIES = [
  ["", "Any severity"],
  ["error", "Errors"],
  ["warning", "Warnings"],
  ["info", "Info"],
];

/** @type {Page} */
export const accessPage = {
  path: "/access",
  title: "Access",
  asksThePlugin: true,
  load,
  view: () => html`<div class="toolbar">
    ${searchBox("Search the review", searchChanged)}
    ${filterSelect("severity", "Severity", SEVERITIES)}
    <form class="actions" @submit=${askAboutPath}>
      <input name="path" aria-label="Host path" placeholder="A host path, such as ~/.ssh" .value=${param("path")} />
      <button>Who can reach it?</button>
    </form>
  </div>
    <div class="page" tabindex="0">${loaded(review, content)}</div>`,
};
