// Asks remit for its verdict on a sandbox, a run or a call, and waits for that as long as the mode calls for.
// `remit plugin install` writes this file and overwrites any change to it.
import { callOf } from "./call.js";
import { ask, forgetOldest, modeOf, sdk, shared, stateDirOf, textOf, wantedOf, within } from "./child.js";
import { expectEnd } from "./ends.js";
import { isExempt } from "./exempt.js";
import { namesCard, turnOf } from "./runs.js";
import { amongWitnesses, witness } from "./witness.js";

/**
 * @import {HookEvent, Wanted} from "./call.js"
 * @import {Api} from "./index.js"
 * @import {Run, Turn} from "./runs.js"
 */

/**
 * @typedef {object} Verdict
 * @property {string} [refusal] Its words, if it is one.
 * @property {boolean} [confined] Whether a call was allowed for a session on remit's own back end.
 * @property {boolean} [followed] Whether remit is to be told a call's end.
 * @property {Wanted} [wanted] The entry of a call's tool.
 */

export const NO_VERDICT = "remit gave no verdict; run remit plugin status";
// In observe mode these let remit see a folder before it is changed. It gives a first checkpoint up to 8 s.
const OBSERVE_WAIT_MS = 3_000;
const FIRST_CHECKPOINT_WAIT_MS = 9_000;

/** The connection on whose behalf the present code runs, if there is one. */
async function connection() {
  const client = (await sdk())?.getPluginRuntimeGatewayRequestScope?.()?.client;
  return client ? { scopes: client.connect?.scopes, synthetic: client.internal?.syntheticClient === true } : undefined;
}

/**
 * @param {Api} api
 * @param {Run} run
 * @param {unknown} error
 * @returns {Verdict}
 */
function noVerdict(api, { runId, sessionKey }, error) {
  api.logger.warn(`remit: no verdict for run ${runId ?? sessionKey}: ${textOf(error)}`);
  return { refusal: NO_VERDICT };
}

/**
 * Asks for a verdict, and never rejects.
 * The prompt holds the claim token, so of a run's event only one flag is passed on.
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} run
 * @param {{ask: string, dispatching?: boolean, call?: object}} question
 * @returns {Promise<Verdict>}
 */
async function judge(api, event, run, question) {
  const { sessionKey, runId, agentId, modelProviderId, modelId, trigger, jobId } = run;
  const senderIsOwner = event.senderIsOwner ?? run.requester?.senderIsOwner;
  const sentBy = run.inputProvenance?.sourceTool === "sessions_send" ? run.inputProvenance.sourceSessionKey : undefined;
  try {
    const sender = { sessionKey, runId, agentId, modelProviderId, modelId, trigger, jobId, senderIsOwner, sentBy };
    const answer = await ask(api, { ...question, run: { ...sender, connection: await connection() } });
    const [allowed, followed] = [answer.allow === true, answer.followed === true];
    if (runId && (followed || (allowed && namesCard(run)))) forgetOldest(shared.open.add(runId));
    if (allowed) return { confined: answer.confined === true, followed };
    return { refusal: typeof answer.message === "string" ? answer.message : NO_VERDICT, followed };
  } catch (error) {
    return noVerdict(api, run, error);
  }
}

/**
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} run
 * @param {Promise<Wanted>} entry
 * @returns {Promise<Verdict>}
 */
async function judgeWith(api, event, run, entry) {
  try {
    const wanted = await entry;
    const question = { ask: "call", call: callOf(event, wanted) };
    const asking = () => judge(api, event, run, question);
    return { ...(await (wanted.writes ? amongWitnesses(api, asking) : asking())), wanted };
  } catch (error) {
    return noVerdict(api, run, error);
  }
}

/**
 * @param {Turn} turn
 * @param {Promise<Verdict>} verdict
 */
function noteAsked(turn, verdict) {
  const earlier = turn.answered;
  turn.answered = verdict.then(() => earlier);
}

/**
 * Gives the verdict on a run that is to be enforced. One with no card is never refused, and waits for nothing.
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} run
 * @returns {Promise<Verdict>}
 */
export async function judgeRun(api, event, run) {
  const turn = turnOf(run);
  // The agent may become bound while it runs.
  const { modelProviderId, modelId, inputProvenance, trigger, jobId } = run;
  turn.start = { modelProviderId, modelId, inputProvenance, trigger, jobId };
  if (!namesCard(run) && isExempt(stateDirOf(api), run)) return {};
  const verdict = judge(api, event, run, { ask: "run" });
  noteAsked(turn, verdict);
  if (!namesCard(run)) return {};
  if (modeOf(api) === "enforce") return verdict;
  await within(OBSERVE_WAIT_MS, verdict);
  return {};
}

/**
 * Gives the verdict on a call that is to be enforced. An agent that is not bound needs none.
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} run
 * @returns {Promise<Verdict>}
 */
export async function judgeCall(api, event, run) {
  const turn = turnOf(run);
  if (!namesCard(run) && isExempt(stateDirOf(api), run)) {
    await witness(api, event, run);
    return {};
  }
  const entry = wantedOf(api, event.toolName);
  const verdict = judgeWith(api, event, { ...turn.start, ...run }, entry);
  noteAsked(turn, verdict);
  expectEnd(event, run, verdict);
  if (modeOf(api) === "enforce") return verdict;
  const wanted = await within(OBSERVE_WAIT_MS, entry);
  if (!wanted?.writes && !(wanted && namesCard(run))) return {};
  // Only a run's first command can find a whole folder unread. A script is no command, but may call one.
  const first = wanted.writes === "any" && !turn.checkpointed;
  await within(first ? FIRST_CHECKPOINT_WAIT_MS : OBSERVE_WAIT_MS, verdict);
  if (first && !event.toolKind) turn.checkpointed = true;
  return {};
}

/**
 * Fails the start of a card that is refused, before it gets a sandbox.
 * @param {Api} api
 * @param {{sessionKey: string, requireCurrentConfig?: boolean}} params
 */
export async function admit(api, { sessionKey, requireCurrentConfig }) {
  if (!namesCard({ sessionKey }) || modeOf(api) !== "enforce") return;
  const dispatching = requireCurrentConfig === true;
  const { refusal } = await judge(api, {}, { sessionKey }, { ask: "prepare", dispatching });
  if (refusal !== undefined) throw new Error(refusal);
}
