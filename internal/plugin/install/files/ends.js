// Tells remit the end of a run, and that of each call that it follows. Whatever anyone writes until remit hears of a
// call's end may be put down to the run, so nothing is awaited first.
// `remit plugin install` writes this file and overwrites any change to it.
import { endOf, pick } from "./call.js";
import { forgetOldest, shared, tell } from "./child.js";
import { forgetTurn, keyOf, namesCard, namesOf } from "./runs.js";

/**
 * @import {HookEvent} from "./call.js"
 * @import {Api} from "./index.js"
 * @import {Run} from "./runs.js"
 * @import {Verdict} from "./verdicts.js"
 */

/**
 * @typedef {object} Judged A call whose end remit may want to hear.
 * @property {Run} run
 * @property {Verdict} [verdict]
 * @property {() => void} [ended] Set if it has ended before its verdict came, as it can in observe mode.
 */

/** @type {Map<string, Judged>} */
const calls = (shared.calls ??= new Map());

/**
 * A worker's change to its own card may have failed, and must then explain no change that someone else makes.
 * @param {Run} run
 * @param {Verdict} verdict
 */
const isWanted = (run, { followed, wanted }) => followed || (wanted?.outcome && namesCard(run));

/**
 * @param {HookEvent} event
 * @param {Run} run
 * @param {Promise<Verdict>} coming
 */
export function expectEnd(event, run, coming) {
  const key = keyOf(event, run);
  /** @type {Judged} */
  const call = { run: namesOf(run) };
  forgetOldest(calls.set(key, call));
  coming.then((verdict) => {
    call.verdict = verdict;
    if (isWanted(run, verdict)) call.ended?.();
    else if (calls.get(key) === call) calls.delete(key);
  });
}

/**
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} run
 */
export function tellCalled(api, event, run) {
  const key = keyOf(event, run);
  const call = calls.get(key);
  if (!call) return;
  calls.delete(key);
  call.ended = () => {
    const wanted = call.verdict?.wanted;
    const params = wanted?.outcome ? pick(event.params, wanted.params) : undefined;
    tell(api, { ask: "called", run: call.run, call: { ...endOf(event), params } });
  };
  if (call.verdict) call.ended();
}

/**
 * remit answers in any order, and a request that came after the end would open the run again.
 * @param {Api} api
 * @param {Run} run
 */
export async function tellEnd(api, run) {
  const answered = forgetTurn(run)?.answered;
  for (const [key, call] of calls) {
    if (run.runId && call.run.runId === run.runId) calls.delete(key);
  }
  function send() {
    shared.open.delete(run.runId ?? "");
    return tell(api, { ask: "end", run: namesOf(run) });
  }
  if (namesCard(run)) await Promise.resolve(answered).then(send);
  else answered?.then(send);
}
