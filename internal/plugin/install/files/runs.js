// Remembers of each run what OpenClaw says only at its start, and what remit has yet to hear of it.
// `remit plugin install` writes this file and overwrites any change to it.
import { forgetOldest, shared } from "./child.js";

/** @import {HookEvent} from "./call.js" */

/**
 * @typedef {{sessionKey?: string, runId?: string, agentId?: string, modelProviderId?: string, modelId?: string,
 *   trigger?: string, jobId?: string, requester?: {senderIsOwner?: boolean}, abortSignal?: AbortSignal,
 *   inputProvenance?: {sourceTool?: string, sourceSessionKey?: string}}} Run
 * @typedef {object} Turn A run, with a card or without.
 * @property {Run} [start] Its model, its sender and what began it.
 * @property {Promise<unknown>} [answered] Set once remit has been asked about it, and settled when it has answered all.
 * @property {boolean} [checkpointed] Whether remit has answered for a command of it, and so has read its folders.
 */

const turns = (shared.turns ??= new Map());

/** @param {Run} run */
export const namesCard = (run) =>
  /(^|:)subagent:workboard-/i.test(run.sessionKey ?? "") || /^workboard:/.test(run.runId ?? "");

/**
 * A call from outside any run, as by /tools/invoke, has no id, and leaves nothing to remember.
 * @param {Run} run
 * @returns {Turn}
 */
export function turnOf({ runId }) {
  if (!runId) return {};
  const turn = turns.get(runId) ?? {};
  turns.delete(runId); // which makes it the newest
  turns.set(runId, turn);
  forgetOldest(turns);
  return turn;
}

/** Gives what was remembered. @param {Run} run */
export function forgetTurn({ runId = "" }) {
  const turn = turns.get(runId);
  turns.delete(runId);
  return turn;
}

/**
 * Ties a call's end to its start.
 * @param {HookEvent} event
 * @param {Run} run
 */
export const keyOf = ({ toolCallId, toolName }, { runId, sessionKey }) =>
  `${runId ?? sessionKey}\n${toolCallId ?? toolName}`;

/** @param {Run} run */
export const namesOf = ({ sessionKey, runId, agentId }) => ({ sessionKey, runId, agentId });
