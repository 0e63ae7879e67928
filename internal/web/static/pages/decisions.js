// The record of verdicts that were given when a worker was about to start.
import { Query } from "../api.js";
import { count, matches, when } from "../format.js";
import { html, nothing } from "../markup.js";
import { address, go, param } from "../route.js";
import { badge, cardLink, emptyState, filterSelect, firstOf, loaded, notice, searchBox } from "../widgets.js";

const newest = 2000;
const record = new Query("remit.decisions");

/** @param {Recorded} decision */
function decisionView({ id, time, cardId, title, agent, caller, allow, mode, source, reasons }) {
  const observed = !allow && mode === "observe";
  return html`<li>
    <div class="line">${badge(allow ? "allowed" : observed ? "warning" : "denied", observed ? "Would deny" : undefined)}<strong>${cardLink(cardId, title)}</strong>
      <span class="hint push">${[agent && `@${agent}`, caller, source].filter(Boolean).join(" · ")} · <code>${id}</code></span>${when(time)}</div>
    ${reasons.map((cause) => html`<p><code class="code">${cause.code}</code> ${cause.message}</p>`)}
  </li>`;
}

/** @param {Results["remit.decisions"]} listing */
function content({ decisions, more: older, damaged }) {
  if (!decisions.length && !param("verdict")) {
    return emptyState("No decisions are recorded", html`A dispatch records its refusals here. After <code>remit plugin install</code>, so does every start that the Gateway makes.`);
  }
  const search = param("q");
  const found = decisions.filter((d) => matches(search, [d.id, d.cardId, d.title, d.agent, d.caller, ...d.reasons.flatMap((cause) => [cause.code, cause.message])]));
  const [shown, more] = firstOf("decisions", found);
  return html`${damaged ? notice("warn", `${count(damaged, "damaged line")} of the record could not be read.`) : nothing}
    ${older ? notice("plain", html`These are the newest ${count(newest, "decision")}. <code>remit decisions</code> reaches the older ones.`) : nothing}
    ${found.length
      ? html`<h2>Decisions <span class="number">${found.length.toLocaleString("en")}</span></h2><ul class="rows boxed">${shown.map(decisionView)}</ul>${more}`
      : emptyState("No decision matches", "Try another search or verdict.")}`;
}

/** @type {Page} */
export const decisionsPage = {
  path: "/decisions",
  title: "Decisions",
  load: () => record.read({ limit: newest, allow: param("verdict") ? param("verdict") === "allowed" : undefined }),
  view: () => html`<div class="toolbar">
      ${searchBox("Search decisions")}
      ${filterSelect("verdict", "Verdict", [["", "Any verdict"], ["allowed", "Allowed"], ["denied", "Denied"]], (verdict) => go(address({ verdict })))}
    </div>
    <div class="page" tabindex="0">${loaded(record, content)}</div>`,
};
