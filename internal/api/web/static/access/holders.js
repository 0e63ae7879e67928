// Who reaches which path. The server has counted, sorted and worded the holders, and this only lays them out.
import { count, matches } from "../format.js";
import { html, nothing } from "../markup.js";
import { address } from "../route.js";
import { badge, emptyState, firstOf } from "../widgets.js";
import { subjectView } from "./parts.js";

/** @param {Access} a @param {string} search */
const isSought = (a, search) => matches(search, [a.path, a.stored, a.via, a.holder.kind, a.holder.id, a.holder.name]);

/** @param {Access} a */
const stepsView = ({ route = [] }) =>
  route.map((step) => html`<span class="hint">${step.by} →</span> ${subjectView(step.to)} `);

/** @param {number} entry @param {Review} review @param {string} [named] the path that a heading has named */
function wayView(entry, { access, view }, named) {
  const a = access[entry];
  return html`<div class="way">
    ${stepsView(a)}${a.path === named ? nothing : html`<code>${a.path}</code>`}
    <span class="hint">via ${a.endVia ?? a.via}${view.remarks[entry] ?? ""}${
      a.stored ? `, stored as ${a.stored}` : ""
    }${a.seen === "configured" ? "" : `, seen ${a.seen}`}</span>
  </div>`;
}

/** @param {Peers[]} all @param {Review} review @param {string} search */
const sought = (all, { access }, search) =>
  all
    .map((peers) => ({
      ...peers,
      entries: peers.entries.filter((own) => own.some((i) => isSought(access[i], search))),
    }))
    .filter((peers) => peers.entries.length);

/** @param {Peers} peers @param {string} path @param {Review} review */
function peersView({ heading, writes, entries }, path, review) {
  const name = `${heading} ${path}`;
  const [shown, more] = firstOf(name, entries, review.evidence.path ? 25 : 10);
  const row = (/** @type {number[]} */ own) => {
    const [ways, moreWays] = firstOf(`${name} ${own[0]}`, own, 5);
    return html`<tr>
      <th scope="row">${subjectView(review.access[own[0]].holder)}</th>
      <td>${ways.map((entry) => wayView(entry, review, path))}${moreWays}</td>
    </tr>`;
  };
  return html`<div class="peers ${writes ? "writers" : "readers"}">
    <h3>${badge(writes ? "warning" : "read", heading)}</h3>
    <table><tbody>${shown.map(row)}</tbody></table>
    ${more}
  </div>`;
}

const nothingMatches = emptyState("Nothing matches that text", "To ask who reaches a path, start it with / or ~.");

/** The answer for one path. @param {Review} review @param {string} path @param {string} search */
export function answerView(review, path, search) {
  const holders = sought(review.view.holders ?? [], review, search);
  const rows = holders.map((peers) => html`<li>${peersView(peers, path, review)}</li>`);
  return html`<section id="answer">
    <h2>Who can reach <code>${path}</code></h2>
    <p class="line">
      <span class="total">${review.view.total}</span>
      <a class="hint push" data-route href=${address({ q: search, path: "" })}>The whole review</a>
    </p>
    ${rows.length ? html`<ul class="rows boxed">${rows}</ul>` : review.access.length ? nothingMatches : nothing}
  </section>`;
}

/** @param {AccessPlace} place @param {Review} review */
function placeView({ path, everything, total, holders }, review) {
  return html`<li>
    <div class="line">
      <code class="path strong">${path}</code>${everything ? html`<span class="hint">everything</span>` : nothing}
      <a class="hint push" data-route href=${address({ q: "", path })}>Everyone who can reach it</a>
    </div>
    <p class="hint least">${total}</p>
    ${holders.map((peers) => peersView(peers, path, review))}
  </li>`;
}

/** @param {Review} review @param {string} search */
export function mapView(review, search) {
  const places = (review.view.places ?? [])
    .map((place) => ({ ...place, holders: sought(place.holders, review, search) }))
    .filter((place) => place.holders.length);
  const [shown, more] = firstOf("paths", places, 50);
  const rows = shown.map((place) => placeView(place, review));
  return html`<section id="access">
    <h2>Access map <span class="number">${count(places.length, "path")}</span></h2>
    <p class="total">${review.view.total}</p>
    ${rows.length ? html`<ul class="rows boxed">${rows}</ul>${more}` : review.access.length ? nothingMatches : nothing}
  </section>`;
}

/** @param {Review} review @param {string} search */
export function routesView(review, search) {
  const routes = [...review.access.entries()].filter(([, a]) => a.route && isSought(a, search));
  const abridged = review.evidence.routes === "some";
  if (!routes.length && !abridged) return nothing;
  const [shown, more] = firstOf("routes", routes, 20);
  const row = (/** @type {[number, Access]} */ [entry, a]) =>
    html`<li><div class="line">
      ${a.writable ? badge("warning", "Write") : badge("read")}
      ${subjectView(a.holder)}${wayView(entry, review)}
    </div></li>`;
  const note = "Each step is listed with one route. Ask about a path to see everyone who reaches it.";
  return html`<section id="routes">
    <h2>Routes through others <span class="number">${abridged ? note : routes.length.toLocaleString("en")}</span></h2>
    ${routes.length ? html`<ul class="rows boxed">${shown.map(row)}</ul>${more}` : nothing}
  </section>`;
}
