// What each agent has, and what holds it to that. The words are those of remit grants.
import { Query } from "../api.js";
import { count, dateTime, matches, withCode } from "../format.js";
import { html, nothing, repeat, visible } from "../markup.js";
import { param } from "../route.js";
import { name, runsAddress } from "../runs/facts.js";
import { refusalsAddress, stepView } from "../steps.js";
import { badge, emptyState, firstOf, loaded, notice, reason, searchBox } from "../widgets.js";

const grants = new Query("remit.grants");

/** @param {string} [until] */
const expiry = (until) => (until ? html` <span class="until">until ${dateTime(until)}</span>` : nothing);

/** @param {string[]} paths */
const pathItems = (paths) => paths.map((path) => html`<li>${name(path)}</li>`);

/** @param {Holding} holding */
function exceptionsView({ except = [], protected: hidden = [] }) {
  const folded = html`<details>
    <summary>except ${count(hidden.length, "protected path")}</summary>
    <ul>${pathItems(hidden)}</ul>
  </details>`;
  return html`${except.map((path) => html`<div>except ${name(path)}</div>`)}${hidden.length ? folded : nothing}`;
}

/** @param {Holding} holding */
function holdingView(holding) {
  const { label, path, text = "", until, how, noEffect } = holding;
  return html`<dt>${label}</dt>
    <dd>
      ${path ? name(path) : visible(text)}${expiry(until)}
      ${how ? html`<span class=${noEffect ? "idle" : "hint"}>(${how})</span>` : nothing}
      <div class="excepted">${exceptionsView(holding)}</div>
    </dd>`;
}

/** @param {AgentAccount} agent */
const holdOn = ({ standing, holder, proviso }) => [standing, holder, proviso].filter(Boolean).join(" ");

/**
 * @param {AgentAccount} agent
 * @param {GrantsFinding[]} findings its own
 */
function agentView(agent, findings) {
  const { id, held, bound, doubt, holdings = [], cure } = agent;
  const state = held ? (findings.length || doubt ? "warning" : "passed") : bound ? "failed" : "warning";
  const [shown, more] = firstOf(`holdings ${id}`, holdings, 20);
  return html`<li class="agent" data-agent=${id}>
    <div class="line">
      <h2>${visible(id)}</h2>
      ${badge(state, holdOn(agent))}
      <span class="line push">
        <a data-route href=${runsAddress({ agent: id })}>Runs</a>
        <a data-route href=${refusalsAddress({ agent: id })}>Refusals</a>
      </span>
    </div>
    ${doubt ? notice("bad", doubt) : html`<dl class="facts">${shown.map(holdingView)}</dl>`}${more}
    ${findings.map((finding) => reason(finding, "bad"))}${cure ? stepView(cure) : nothing}
  </li>`;
}

/** @param {GrantsReport} report */
function fileView({ file, never }) {
  const row = (/** @type {GrantsReport["never"][number]} */ { value, until }) =>
    holdingView({ label: "never", path: value, until });
  return html`<div id="grants-file" class="agent">
    <dl class="facts">
      <dt>grants file</dt>
      <dd>${name(file)}</dd>
      ${never.map(row)}
    </dl>
  </div>`;
}

/** @param {AgentAccount} agent */
const searched = (agent) => [
  `@${agent.id}`,
  holdOn(agent),
  ...(agent.holdings ?? []).flatMap(({ label, path, text, how, except = [] }) => [label, path, text, how, ...except]),
];

/** @param {GrantsReport} report */
function content(report) {
  const { agents, noFile, unenforced = [] } = report.account;
  const about = Map.groupBy(report.findings, ({ subject }) => (subject.kind === "agent" ? subject.id : ""));
  const mistakes = about.get("")?.map((finding) => reason(finding, "bad"));
  const found = agents.filter((agent) => matches(param("q"), searched(agent)));
  const [shown, more] = firstOf("agents", found, 50);
  const warning = html`${unenforced.map((sentence) => html`<p>${withCode(sentence)}</p>`)}`;
  return html`${mistakes ? notice("bad", mistakes) : nothing}${unenforced.length ? notice("warn", warning) : nothing}
    ${noFile ? nothing : fileView(report)}
    <ul class="agents">
      ${repeat(
        shown,
        (agent) => agent.id,
        (agent) => agentView(agent, about.get(agent.id) ?? []),
      )}
    </ul>
    ${more}${agents.length && !found.length ? emptyState("No agent matches", "Try another name or path.") : nothing}
    ${noFile ? html`<div id="grants-file" class="agent">${visible(noFile)}</div>` : nothing}`;
}

/** @type {Page} */
export const agentsPage = {
  path: "/agents",
  title: "Agents",
  asksThePlugin: true,
  load: () => grants.read(),
  view: () =>
    html`<div class="toolbar">${searchBox("Search agents and paths")}</div>
      <div class="page" tabindex="0">${loaded(grants, content)}</div>`,
};
