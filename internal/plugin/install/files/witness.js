// Tells remit of the calls of agents that are not bound, so that what they write is not put down to a recorded run.
// It does so only while such a run could be writing. Otherwise a call is remembered, and not even read.
// `remit plugin install` writes this file and overwrites any change to it.
import { callOf, endOf } from "./call.js";
import { forgetOldest, shared, tell, wantedOf, within } from "./child.js";
import { keyOf, namesOf } from "./runs.js";

/**
 * @import {End, HookEvent} from "./call.js"
 * @import {Api} from "./index.js"
 * @import {Run} from "./runs.js"
 */

/**
 * @typedef {object} Unjudged A call that has not ended, or whose command goes on in the background.
 * @property {HookEvent} event
 * @property {Run} run
 * @property {End} [end] Set if its command went into the background while remit did not know of it.
 * @property {unknown} [toldTo] The remit process that knows of it.
 * @property {Promise<boolean>} [followed] Whether that wants to hear its end.
 */

const WAIT_MS = 100;

/** @type {Map<string, Unjudged>} */
const calls = (shared.unjudged ??= new Map());
/** The questions about calls that may write, for which remit may already have looked at the folders. */
const opening = (shared.opening ??= new Set());

/** A command's group may outlive its shell. @param {number} pid */
function isAlive(pid) {
  return [-pid, pid].some((target) => {
    try {
      return process.kill(target, 0);
    } catch {
      return false;
    }
  });
}

/**
 * @param {Api} api
 * @param {Unjudged} call
 */
async function tellStart(api, { event, run }) {
  const latest = Date.now() + WAIT_MS;
  const wanted = await wantedOf(api, event.toolName);
  if (!wanted.writes) return false;
  const answer = await tell(api, { ask: "witness", run, call: { ...callOf(event, wanted), latest } });
  return answer?.followed === true;
}

/**
 * @param {Api} api
 * @param {Unjudged} call
 */
function show(api, call) {
  call.followed = tellStart(api, call).catch(() => false);
  call.toldTo = shared.child;
  return call.followed;
}

/**
 * Never rejects.
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} run
 */
export async function witness(api, event, run) {
  const call = { event, run: namesOf(run) };
  // OpenClaw tells the end of no call outside a run.
  if (run.runId) forgetOldest(calls.set(keyOf(event, run), call));
  if (shared.child?.watching || opening.size > 0) await within(WAIT_MS, show(api, call));
}

/**
 * Asks about a call that may write, once remit knows of those that are under way.
 * @template T
 * @param {Api} api
 * @param {() => Promise<T>} asking
 */
export async function amongWitnesses(api, asking) {
  const shown = [];
  for (const [key, call] of calls) {
    const pid = call.end?.pid;
    if (call.toldTo !== shared.child && (!pid || isAlive(pid))) shown.push(show(api, call));
    if (call.end) close(api, key, call.end);
  }
  opening.add(asking);
  try {
    if (shown.length > 0) await within(WAIT_MS, Promise.all(shown));
    return await asking();
  } finally {
    opening.delete(asking);
  }
}

/**
 * remit itself follows what a command has left.
 * @param {Api} api
 * @param {string} key
 * @param {End} end
 */
function close(api, key, end) {
  const call = calls.get(key);
  calls.delete(key);
  call?.followed?.then((followed) => {
    if (followed) tell(api, { ask: "called", run: call.run, call: end });
  });
}

/**
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} run
 */
export function endWitnessed(api, event, run) {
  const key = keyOf(event, run);
  const call = calls.get(key);
  if (!call) return;
  const end = endOf(event);
  if (end.pid && !call.followed) call.end = end;
  else close(api, key, end);
}

/**
 * @param {Api} api
 * @param {Run} run
 */
export function endWitnessedRun(api, { runId }) {
  for (const [key, call] of calls) {
    if (call.run.runId === runId && !call.end) close(api, key, endOf(call.event));
  }
}
