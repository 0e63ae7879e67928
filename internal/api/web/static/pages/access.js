// The review of host-path access: its findings, and who reaches each path.
import { Query } from "../api.js";
import { count, matches, sentence, withCode } from "../format.js";
import { html, nothing } from "../markup.js";
import { address, go, param } from "../route.js";
import { badge, cardLink, emptyState, filterSelect, firstOf, loaded, notice, searchBox } from "../widgets.js";

const review = new Query("remit.audit");

// Only the server can tell where a path leads, so a search for one is put to it.
const searchesPath = () => /^(~|\/|\.\.?\/|[A-Za-z]:[\\/])/.test(param("q").trim());
const searchText = () => (searchesPath() ? "" : param("q"));
let askedPath = "";

function load() {
  askedPath = searchesPath() ? param("q").trim() : param("path");
  return review.read({ path: askedPath });
}

function searchChanged() {
  if (askedPath !== (searchesPath() ? param("q").trim() : param("path"))) load();
}

/** @param {Subject} subject */
const subjectView = ({ kind, id, name }) =>
  html`<span class="hint">${kind}</span> ${kind === "card" ? cardLink(id, name) : html`<span>${name ?? id}</span>`}`;

/** @param {{writable: boolean, writableBelow?: boolean}} access */
function modeView({ writable, writableBelow }) {
  if (writable) return badge("warning", "Write");
  return writableBelow ? badge("warning", "Write inside") : badge("read");
}

/** @param {Finding} f */
function findingView(f) {
  const advice = f.suppression
    ? `Accepted until ${f.suppression.expires}: ${f.suppression.reason}`
    : html`<strong>Fix:</strong> ${withCode(f.fix)}`;
  return html`<li>
    <div class="line">
      ${badge(f.suppression ? "suppressed" : f.severity)}<code class="code">${f.code}</code>${subjectView(f.subject)}
    </div>
    <p>${f.message}</p>
    <p class="hint">${advice}</p>
  </li>`;
}

/** @param {Finding[]} all */
function findingsView(all) {
  const [search, severity] = [searchText(), param("severity")];
  const found = all.filter(
    (f) =>
      (!severity || f.severity === severity) &&
      matches(search, [f.code, f.message, f.path, f.subject.id, f.subject.name]),
  );
  const [open, accepted] = [found.filter((f) => !f.suppression), found.filter((f) => f.suppression)];
  const [shown, more] = firstOf("findings", [...open, ...accepted]);
  const suppressed = accepted.length ? html` <span class="hint">and ${accepted.length} suppressed</span>` : nothing;
  const empty = all.length
    ? emptyState("No finding matches", "Try another search or severity.")
    : emptyState("No findings", "Nothing that was reviewed looks unsafe.");
  return html`<section id="findings">
    <h2>Findings <span class="number">${open.length.toLocaleString("en")}</span>${suppressed}</h2>
    ${found.length ? html`<ul class="rows boxed">${shown.map(findingView)}</ul>${more}` : empty}
  </section>`;
}

/** What an entry does not give of the path that is asked about. @param {Access} a @param {Review} result */
function exceptions(a, { evidence, protected: lists }) {
  const asked = (evidence.path ?? "").replace(/\/$/, "");
  const inside = (/** @type {string[]} */ paths = []) => paths.filter((path) => !asked || path.startsWith(asked + "/"));
  const hidden = inside(lists?.[a.exceptProtected ?? ""]);
  const words = [...inside(a.except), ...(hidden.length > 3 ? [count(hidden.length, "protected path")] : hidden)];
  return words.length ? " except " + new Intl.ListFormat("en-GB").format(words) : "";
}

/** Joins the entries of each holder. @param {Access[]} ways @param {Review} result */
function holdersOf(ways, result) {
  const how = (/** @type {Access} */ a) =>
    (a.seen === "configured" ? a.via : `${a.via} (${a.seen})`) + exceptions(a, result);
  return [...Map.groupBy(ways, ({ holder }) => `${holder.kind} ${holder.id}`).values()].map((own) => ({
    holder: own[0].holder,
    writable: own.some((way) => way.writable),
    writableBelow: own.some((way) => way.writableBelow),
    via: [...new Set(own.map(how))].join(", "),
  }));
}

/** @param {{writable: boolean}[]} holders */
function tally(holders) {
  const writers = holders.filter((holder) => holder.writable).length;
  return `${count(writers, "writer")}, ${count(holders.length - writers, "reader")}`;
}

/**
 * Others may reach a path through a folder above it, or by a route that is not listed. Only the server can count them.
 * @param {[string, Access[]]} entry @param {Review} result
 */
function pathView([path, ways], result) {
  const [shown, more] = firstOf(`holders ${path}`, holdersOf(ways, result), 10);
  return html`<li>
    <div class="line">
      <code class="path strong">${path}</code>
      <a class="hint push" data-route href=${address({ q: "", path })}>Everyone who can reach it</a>
    </div>
    <table>
      <thead class="unseen"><tr><th>Access</th><th>Holder</th><th>Through</th></tr></thead>
      <tbody>
        ${shown.map(
          (access) => html`<tr>
            <td class="narrow">${modeView(access)}</td><td>${subjectView(access.holder)}</td>
            <td class="hint end">${access.via}</td>
          </tr>`,
        )}
      </tbody>
    </table>
    ${more}
  </li>`;
}

/** @param {Access} a */
const isSought = (a) => matches(searchText(), [a.path, a.via, a.holder.id, a.holder.name]);

/** @param {Review} result */
function routesView(result) {
  const routes = result.access.filter((a) => a.route && isSought(a));
  if (!routes.length) return nothing;
  const [shown, more] = firstOf("routes", routes, 20);
  const row = (/** @type {Access} */ a) => html`<li><div class="line">${subjectView(a.holder)}
    ${a.route?.map((step) => html`<span class="hint">─ ${step.by} →</span>${subjectView(step.to)}`)}
    ${modeView(a)}<code class="path">${a.path}</code><span class="hint">${exceptions(a, result)}</span></div></li>`;
  return html`<section id="routes">
    <h2>Routes through others <span class="number">${routes.length}</span></h2>
    <ul class="rows boxed">${shown.map(row)}</ul>${more}
  </section>`;
}

/** @param {Review} result */
function mapView(result) {
  const paths = [...Map.groupBy(result.access.filter(isSought), (access) => access.path)];
  const [shown, more] = firstOf("paths", paths, 50);
  const rows = shown.map((entry) => pathView(entry, result));
  const empty = searchText()
    ? emptyState("Nothing matches that text", "To ask who reaches a path, start it with / or ~.")
    : emptyState("Nobody reaches that", "No agent, card, board or container that this review saw holds such a path.");
  return html`<section id="access">
    <h2>Access map <span class="number">${count(paths.length, "path")}</span></h2>
    ${paths.length ? html`<ul class="rows boxed">${rows}</ul>${more}` : empty}
  </section>`;
}

/** @param {Review} result */
function scopeView(result) {
  const { access, evidence } = result;
  if (evidence.path) {
    return html`<p class="hint" id="answer">
      Who can reach <code class="path">${evidence.path}</code>: ${tally(holdersOf(access, result))}
    </p>`;
  }
  if (evidence.routes !== "some") return nothing;
  return html`<p class="hint">Each step is listed with one route. Ask about a path to see everyone who reaches it.</p>`;
}

/** @param {Review} result */
function grantsView({ evidence: { grants } }) {
  if (!grants) return nothing;
  if (grants.counted) return html`<p class="hint" id="grants">Grants are counted: the plugin enforces them.</p>`;
  return notice("warn", html`<span id="grants">Grants are not counted: ${grants.reason}.</span>`);
}

/** @param {Review} result */
function content(result) {
  const { findings, evidence } = result;
  const heading = evidence.partial ? "This review is partial. Not seen:" : "Not seen:";
  const notSeen = html`<strong>${heading}</strong> ${sentence(evidence.notSeen.join("; "))}`;
  return html`${evidence.notSeen.length ? notice(evidence.partial ? "warn" : "plain", notSeen) : nothing}
    ${grantsView(result)}${scopeView(result)}${routesView(result)}
    <div class="halves">${findingsView(findings)}${mapView(result)}</div>`;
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
