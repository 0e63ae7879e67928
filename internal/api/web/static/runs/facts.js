// What a run was: who it was, what started it, and what held it.
import { count, dateTime, words } from "../format.js";
import { html, nothing, visible } from "../markup.js";
import { address } from "../route.js";
import { refusalsAddress } from "../steps.js";
import { facts, firstOf } from "../widgets.js";

/** @param {Run} run */
export const isUnfinished = (run) => !run.endedAt || run.background;

/** @param {Record<string, string>} filters */
export const runsAddress = (filters) => address(filters, "/runs");

/** @param {string} id */
export const runLink = (id) => html`<a data-route href=${runsAddress({ run: id })}><code>${id}</code></a>`;

/**
 * A name that is not that of one recorded run, such as an unbound session's, stays as it is.
 * @param {string[]} names
 * @param {RunListing} listing
 */
export const otherRuns = (names, { others }) =>
  names.map((given, i) => {
    const meant = others.filter(({ id, runId }) => given === id || given === runId);
    const [other] = meant;
    const who = other?.sessionKey ? html` (${visible(other.sessionKey)})` : nothing;
    return html`${i ? ", " : ""}${meant.length === 1 ? html`run ${runLink(other.id)}${who}` : name(given)}`;
  });

/** @param {string} text a name that an agent may have chosen */
export const name = (text) => html`<code>${visible(text)}</code>`;

/** @param {string} [caller] only an operator's calls have one, so that of a chat in a channel is unknown */
export const knownCaller = (caller) => (caller === "unknown" ? undefined : caller);

/** @type {Record<string, [kind: string, cause: string]>} */
const triggers = {
  card: ["Card", "A dispatch of its card"],
  user: ["Chat", "A person's message"],
  session: ["Chat between sessions", "A message of another session"],
  cron: ["Scheduled job", "A scheduled job"],
  heartbeat: ["Heartbeat", "The agent's heartbeat"],
  invoke: ["Direct calls", "Tool calls outside any turn"],
  undo: ["Undo", "An undo"],
};

/** @param {Run} run */
export const kindOf = (run) => triggers[run.trigger]?.[0] ?? "Turn";

/**
 * @param {Run} run
 * @param {RunListing} listing
 */
function startedBy({ trigger, caller, sentBy, job, undoes }, listing) {
  return html`${triggers[trigger]?.[1] ?? visible(trigger || "Not known")}${
    undoes ? html` of ${otherRuns([undoes], listing)}` : nothing
  }${job ? html`, ${name(job)}` : nothing}${sentBy ? html`, ${name(sentBy)}` : nothing}${
    knownCaller(caller) ? html`, as ${name(caller)}` : nothing
  }`;
}

/**
 * @param {string} key
 * @param {string[]} [all]
 */
function pathList(key, all) {
  if (!all?.length) return undefined;
  const [shown, more] = firstOf(key, all, 5);
  return html`${shown.map((path) => html`<div>${path === "/" ? "The whole host" : name(path)}</div>`)}${more}`;
}

/**
 * What a card's run was let in with, which may be more than it could do.
 * @param {Run} run
 * @returns {[string, View | undefined][]}
 */
function admissionOf({ id, cardId, decision, authority }) {
  if (!cardId) return [];
  const roots = pathList(`roots ${id}`, authority.roots);
  const restricted = roots ? html`${authority.writable ? "Read and write" : "Read only"}${roots}` : "No folder";
  return [
    ["Decision", decision && html`<a data-route href=${address({ q: decision }, "/decisions")}>${name(decision)}</a>`],
    ["Authority", authority.unrestricted ? "Unrestricted" : restricted],
  ];
}

/**
 * @param {Run} run
 * @returns {[string, View | undefined][]}
 */
function boundsOf({ id, bounds, holder, undoes }) {
  if (undoes) return [];
  if (!bounds) return [["Held by", "Not recorded"]];
  return [
    ["Held by", words(holder)],
    ["Could write", pathList(`write ${id}`, bounds.write) ?? "Nothing"],
    ["Could only read", pathList(`read ${id}`, bounds.read)],
  ];
}

/**
 * @param {Run | Tally} counted
 * @param {Parameters<typeof refusalsAddress>[0]} whose
 */
export function callsView({ calls, callSummary }, whose) {
  const link = html`<a class="refusals" data-route href=${refusalsAddress(whose)}>See which, and why</a>`;
  return html`${visible(callSummary)}${calls.refused ? html`. ${link}` : nothing}`;
}

/**
 * A run to which OpenClaw gave no id is known to the decisions only by its session.
 * @param {Run} run
 */
const asDecided = ({ id, runId, agent, sessionKey }) => ({
  agent,
  session: sessionKey,
  run: runId === id ? "" : runId,
});

/** @param {Run} run */
function timeOf({ startedAt, endedAt }) {
  if (!endedAt) return `Since ${dateTime(startedAt)}`;
  const seconds = Math.max(Math.round((Date.parse(endedAt) - Date.parse(startedAt)) / 1000), 1);
  const length = seconds < 120 ? count(seconds, "second") : count(Math.round(seconds / 60), "minute");
  return `${dateTime(startedAt)}, for ${length}`;
}

/**
 * @param {Run} run
 * @param {RunListing} listing
 */
export function factsView(run, listing) {
  const { agent, sessionKey, workspace, runId } = run;
  return facts([
    ["Agent", agent && html`<a data-route href=${runsAddress({ agent })}>${visible(agent)}</a>`],
    ["Session", sessionKey && name(sessionKey)],
    ["OpenClaw's id", runId === run.id || run.undoes ? undefined : name(runId)],
    ["Started by", startedBy(run, listing)],
    ["Time", timeOf(run)],
    ["Folder", workspace && name(workspace)],
    ...admissionOf(run),
    ...boundsOf(run),
    ["Calls", run.undoes ? undefined : callsView(run, asDecided(run))],
  ]);
}
