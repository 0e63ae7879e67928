// What a review found, worst first.
import { matches } from "../format.js";
import { html, nothing } from "../markup.js";
import { param } from "../route.js";
import { badge, emptyState, firstOf } from "../widgets.js";
import { prose, subjectView } from "./parts.js";

/** Whom a finding is about besides its subject, when it sums up several. @param {Finding} f */
function partsView({ fingerprint, subject, parts = [] }) {
  const others = parts.map((part) => part.subject).filter(({ kind, id }) => kind !== subject.kind || id !== subject.id);
  if (!others.length) return nothing;
  const [shown, more] = firstOf(`parts ${fingerprint}`, [...new Map(others.map((s) => [s.id, s])).values()], 10);
  return html`<div class="line">${shown.map(subjectView)}</div>${more}`;
}

/** @param {Finding} f */
const stateOf = (f) => (f.suppression ? "suppressed" : f.severity);

/** @param {Finding} f @param {Review} review */
function findingView(f, review) {
  const suppression = review.view.suppressions[f.fingerprint];
  const path = f.path && f.path !== "/" && !f.message.includes(f.path) ? f.path : "";
  return html`<li>
    <div class="line">
      ${badge(stateOf(f))}<code class="code">${f.code}</code>${subjectView(f.subject)}
      ${path ? html`<code class="path">${path}</code>` : nothing}
    </div>
    <p class="message">${prose(f.message, review)}</p>
    ${partsView(f)}
    ${suppression ? html`<p class=${f.suppression ? "hint" : "expired"}>${suppression}</p>` : nothing}
    ${f.suppression ? nothing : html`<p class="hint fix"><strong>Fix:</strong> ${prose(f.fix, review)}</p>`}
    ${f.location ? html`<p class="hint">In ${f.location.file}, line ${f.location.line}</p>` : nothing}
  </li>`;
}

/** @param {Finding} f @returns {(string | undefined)[]} */
const textsOf = (f) => [f.code, f.message, f.path, ...subjectTexts(f.subject), ...(f.parts ?? []).flatMap(textsOf)];

/** @param {Subject} subject */
const subjectTexts = ({ kind, id, name }) => [kind, id, name];

/** @param {Review} review @param {string} search */
export function findingsView(review, search) {
  const { findings, view } = review;
  const severity = param("severity");
  const found = findings.filter(
    (f) =>
      (!severity || f.severity === severity) &&
      matches(search, [...textsOf(f), stateOf(f), f.suppression ? "" : f.fix, view.suppressions[f.fingerprint]]),
  );
  const [open, accepted] = [found.filter((f) => !f.suppression), found.filter((f) => f.suppression)];
  const [shown, more] = firstOf("findings", [...open, ...accepted]);
  const rows = shown.map((f) => findingView(f, review));
  const empty = findings.length
    ? emptyState("No finding matches", "Try another search or severity.")
    : emptyState("No findings", "Nothing that was reviewed looks unsafe.");
  const filtered = found.length < findings.length ? `${found.length.toLocaleString("en")} shown, of ` : "";
  return html`<section id="findings">
    <h2>Findings <span class="number">${filtered}${view.summary}</span></h2>
    ${found.length ? html`<ul class="rows boxed">${rows}</ul>${more}` : empty}
  </section>`;
}
