// The record of verdicts on starts and on tool calls.
import { Query, remit } from "../api.js";
import { count, dateTime, matches } from "../format.js";
import { html, nothing, valueOf, visible } from "../markup.js";
import { address, go, param } from "../route.js";
import { knownCaller, name } from "../runs/facts.js";
import { stepView, verdictBadge } from "../steps.js";
import { cardLink, emptyState, filterSelect, firstOf, loaded, notice, problem, reason, searchBox } from "../widgets.js";

let newest = 2000;
const record = new Query("remit.decisions");
/** @type {Set<string>} all that any answer has named, since a filtered one names only its own */
const agents = new Set();

/** @param {Recorded} decision */
const origin = ({ agent, caller, source }) =>
  [agent && `@${agent}`, knownCaller(caller), source].filter(Boolean).join(" · ");

/** @param {Recorded} decision */
const callOf = ({ tool }) => (tool ? `A call of ${tool}` : "");

/**
 * All that {@link decisionView} shows.
 * @param {Recorded} decision
 */
function searched(decision) {
  const { id, verdict, time, cardId, title, sessionKey, paths = [], reasons, warnings = [], steps = [] } = decision;
  return [
    ...[verdict, title || cardId, callOf(decision), origin(decision), "·", id, dateTime(time)],
    sessionKey && `Session ${sessionKey}`,
    ...paths.map((path) => `Path ${path}`),
    ...reasons.flatMap(({ code, message, fix }) => [code, message, fix && `Fix: ${fix.replaceAll("`", "")}`]),
    ...warnings.map((code) => `Warnings: ${code}`),
    ...steps.flatMap(({ text, command }) => [text, command]),
  ];
}

/** @param {Recorded} decision */
function decisionView(decision) {
  const { id, verdict, time, cardId, title, sessionKey, paths = [], reasons, warnings = [], steps = [] } = decision;
  const codes = warnings.map((code) => html`<code class="code">${code}</code> `);
  return html`<li class="decision" data-decision=${id}>
    <div class="line">
      ${verdictBadge(verdict)}${cardId ? html`<strong>${cardLink(cardId, title)}</strong>` : nothing}
      ${decision.tool ? html`<strong>${visible(callOf(decision))}</strong>` : nothing}
      <span class="hint push">${origin(decision)} · <code>${id}</code></span>
      <span class="when">${dateTime(time)}</span>
    </div>
    ${sessionKey ? html`<p class="hint">Session ${name(sessionKey)}</p>` : nothing}
    ${paths.map((path) => html`<p class="hint">Path ${name(path)}</p>`)}
    ${reasons.map((cause) => reason(cause, "plain"))}
    ${codes.length ? html`<p class="hint">Warnings: ${codes}</p>` : nothing}${steps.map(stepView)}
  </li>`;
}

/**
 * From a day's first moment to before the next day's, here. Where the clocks change, that is not 24 hours.
 * @param {string} day such as 2026-10-03
 */
function spanOf(day) {
  const start = new Date(`${day}T00:00`);
  if (start.getDate() !== Number(day.slice(-2))) return undefined;
  const next = new Date(`${day}T12:00`);
  next.setDate(next.getDate() + 1);
  return { since: start.getTime(), until: next.setHours(0, 0, 0, 0) };
}

async function load() {
  const verdict = param("verdict");
  const filter = {
    allow: verdict ? verdict === "allowed" : undefined,
    agent: param("agent"),
    sessionKey: param("session"),
    runId: param("run"),
    ...spanOf(param("day")),
  };
  await record.read({ limit: newest, ...filter }, JSON.stringify(filter));
}

function readOlder() {
  newest *= 4;
  load();
}

/** The filters that a link sets, and that the toolbar has no field for. */
function narrowing() {
  const [run, session] = [param("run"), param("session")];
  if (!run && !session) return nothing;
  return notice(
    "plain",
    html`These are only of ${run ? html`run ${name(run)}` : html`session ${name(session)}`}. A refusal that comes
      again and again is recorded only a few times, so it may be under an earlier run.
      <a data-route href=${address({ run: "", session: "" })}>Show the others too</a>`,
  );
}

/** @param {Results["remit.decisions"]} listing */
function content({ decisions, more: older, damaged }) {
  if (!decisions.length && !damaged && !["verdict", "day", "agent", "session", "run"].some(param)) {
    return emptyState(
      "No decisions are recorded",
      html`After <code>${remit("plugin install")}</code>, each refused call of a bound agent is recorded here, and so
        is each start of a card. A dispatch records its refusals too.`,
    );
  }
  const search = param("q");
  const found = search ? decisions.filter((d) => matches(search, searched(d), [d.cardId])) : decisions;
  const [shown, more] = firstOf("decisions", found);
  const rest = html`These are the newest ${count(newest, "decision")}.
    <button class="link" @click=${readOlder}>Read older ones</button>`;
  const list = html`<h2>Decisions <span class="number">${found.length.toLocaleString("en")}</span></h2>
    <ul class="rows boxed">${shown.map(decisionView)}</ul>${more}`;
  const damage = `${count(damaged, "damaged line")} of the record could not be read.`;
  return html`${damaged ? notice("warn", damage) : nothing}
    ${narrowing()}${older ? notice("plain", rest) : nothing}
    ${found.length ? list : emptyState("No decision matches", "Try another search, agent, verdict or day.")}`;
}

function toolbar() {
  for (const { agent } of record.value?.decisions ?? []) if (agent) agents.add(agent);
  /** @type {import("../widgets.js").Option[]} */
  const named = [...agents].sort().map((agent) => [agent, agent]);
  return html`<div class="toolbar">
    ${searchBox("Search decisions")} ${filterSelect("agent", "Agent", [["", "Any agent"], ...named])}
    ${filterSelect("verdict", "Verdict", [
      ["", "Any verdict"],
      ["allowed", "Allowed"],
      ["denied", "Not allowed"],
    ])}
    <input
      type="date"
      name="day"
      aria-label="Day"
      .value=${param("day")}
      @change=${(/** @type {Event} */ event) => go(address({ day: valueOf(event) }))}
    />
  </div>`;
}

/** @type {Page} */
export const decisionsPage = {
  path: "/decisions",
  title: "Decisions",
  load,
  view() {
    const day = param("day");
    const results = day && !spanOf(day) ? problem(`There is no day ${day}. Pick one above`) : loaded(record, content);
    return html`${toolbar()}<div class="page" tabindex="0">${results}</div>`;
  },
};
