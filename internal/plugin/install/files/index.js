// Asks remit before a Workboard worker gets a sandbox, before it runs, and before each tool call of a worker or of an
// agent that grants bind. It holds no rules, and works on the Gateway's one thread, so nothing here may cost more than
// linear time. `remit plugin install` writes this file and overwrites any change to it.
//
// A plugin that fails to load stops nothing, so nothing here may throw before the hooks are
// registered: OpenClaw's own modules are imported late, and the config is checked by use.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { discard, keepInSandbox, noteEnd, noteTerminal, registerBackend } from "./backend.js";
import { callOf, pick } from "./call.js";
import { ask, forgetOldest, ID, keepWatching, modeOf, shared, textOf, VERSION, wantedOf } from "./child.js";
import { isExempt } from "./exempt.js";

/** @import {HookEvent} from "./call.js" */

/**
 * @typedef {{binary?: string, mode?: string, pathMap?: string[], stateDir?: string}} Config
 * @typedef {{sessionKey?: string, runId?: string, agentId?: string, modelProviderId?: string, modelId?: string,
 *   requester?: {senderIsOwner?: boolean}, inputProvenance?: {sourceTool?: string, sourceSessionKey?: string}}} Run
 * @typedef {object} Turn A run with no card.
 * @property {Run} [start] Its model and its sender, which OpenClaw names only at the start.
 * @property {Promise<unknown>} [answered] Set once remit has been asked about it, and settled when it has answered all.
 * @typedef {object} Verdict
 * @property {string} [refusal] Its words, if it is one.
 * @property {boolean} [confined] Whether a call was allowed for a session on remit's own back end.
 * @typedef {{respond(ok: boolean, payload: object): void}} Call
 * @typedef {{holds(): boolean, undo(): void}} Wrapping
 * @typedef {object} Api
 * @property {Config} [pluginConfig]
 * @property {{config?: {current?(): {plugins?: {entries?: Record<string, {config?: Config}>}}},
 *   state?: {resolveStateDir?(): string}}} [runtime]
 * @property {{warn(message: string): void}} logger
 * @property {(hook: string, handler: (event: HookEvent, run: Run) => Promise<object | undefined>) => void} on
 * @property {(service: {id: string, start(): Promise<void>, stop(): void}) => void} [registerService]
 * @property {(name: string, handler: (call: Call) => Promise<void>, options: {scope: string}) => void}
 *   registerGatewayMethod
 */

const OBSERVE_WAIT_MS = 3_000;
const NO_VERDICT = "remit gave no verdict; run remit plugin status";
const BACKENDS = ["docker", "podman"];
// The reasons for a session's end after which nothing of it is wanted.
const DISCARDING = ["new", "reset", "deleted"];

const turns = (shared.turns ??= new Map());

/** @type {Promise<typeof import("openclaw/plugin-sdk/plugin-runtime") | undefined> | undefined} */
let imported;
const sdk = () => (imported ??= import("openclaw/plugin-sdk/plugin-runtime").catch(() => undefined));

/** @param {Run} run */
const namesCard = (run) =>
  /(^|:)subagent:workboard-/i.test(run.sessionKey ?? "") || /^workboard:/.test(run.runId ?? "");

/**
 * @param {HookEvent} event
 * @param {Run} context
 * @returns {Run}
 */
const runOf = (event, context) => ({ ...context, runId: context.runId ?? event.runId });

/** @param {Api} api */
const stateDirOf = (api) => api.pluginConfig?.stateDir || api.runtime?.state?.resolveStateDir?.();

/**
 * A call from outside any run, as by /tools/invoke, has no id, and leaves nothing to remember.
 * @param {Run} run
 * @returns {Turn}
 */
function turnOf({ runId }) {
  if (!runId) return {};
  const turn = turns.get(runId) ?? {};
  turns.delete(runId); // which makes it the newest
  turns.set(runId, turn);
  forgetOldest(turns);
  return turn;
}

/** The connection on whose behalf the present code runs, if there is one. */
async function connection() {
  const client = (await sdk())?.getPluginRuntimeGatewayRequestScope?.()?.client;
  return client ? { scopes: client.connect?.scopes, synthetic: client.internal?.syntheticClient === true } : undefined;
}

/**
 * Asks for a verdict, and never rejects.
 * The prompt holds the claim token, so of a run's event only one flag is passed on.
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} run
 * @param {{ask: string, dispatching?: boolean}} question
 * @returns {Promise<Verdict>}
 */
async function judge(api, event, run, question) {
  const { sessionKey, runId, agentId, modelProviderId, modelId } = run;
  const senderIsOwner = event.senderIsOwner ?? run.requester?.senderIsOwner;
  const sentBy = run.inputProvenance?.sourceTool === "sessions_send" ? run.inputProvenance.sourceSessionKey : undefined;
  try {
    const call = question.ask === "call" ? callOf(event, await wantedOf(api, event.toolName)) : undefined;
    const sender = { sessionKey, runId, agentId, modelProviderId, modelId, senderIsOwner, sentBy };
    const answer = await ask(api, { ...question, call, run: { ...sender, connection: await connection() } });
    if (answer.allow !== true) return { refusal: typeof answer.message === "string" ? answer.message : NO_VERDICT };
    if (runId && namesCard(run)) forgetOldest(shared.open.add(runId));
    return { confined: answer.confined === true };
  } catch (error) {
    api.logger.warn(`remit: no verdict for run ${runId ?? sessionKey}: ${textOf(error)}`);
    return { refusal: NO_VERDICT };
  }
}

/**
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} run
 * @param {"run" | "call"} ask
 */
async function judgeWorker(api, event, run, ask) {
  const verdict = judge(api, event, run, { ask });
  if (modeOf(api) === "enforce") return verdict;
  // The short wait lets remit see the workspace before the worker changes it.
  await Promise.race([verdict, new Promise((resolve) => setTimeout(resolve, OBSERVE_WAIT_MS).unref())]);
  return {};
}

/**
 * An agent that is not bound pays nothing, so its call is not even read. Only a call that is enforced waits for remit.
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} run
 * @param {"run" | "call"} ask
 */
async function judgeTurn(api, event, run, ask) {
  const turn = turnOf(run);
  // The agent may become bound while it runs.
  const { modelProviderId, modelId, inputProvenance } = run;
  if (ask === "run") turn.start = { modelProviderId, modelId, inputProvenance };
  if (isExempt(stateDirOf(api), run)) return {};
  const verdict = judge(api, event, { ...turn.start, ...run }, { ask });
  const earlier = turn.answered;
  turn.answered = verdict.then(() => earlier);
  return ask === "call" && modeOf(api) === "enforce" ? verdict : {};
}

/**
 * Gives the verdict that is to be enforced.
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} context
 * @param {"run" | "call"} ask
 * @returns {Promise<Verdict>}
 */
function enforce(api, event, context, ask) {
  const run = runOf(event, context);
  return namesCard(run) ? judgeWorker(api, event, run, ask) : judgeTurn(api, event, run, ask);
}

/**
 * A worker's change to its own card may have failed, and must then explain no change that someone else makes.
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} run
 */
async function tellOutcome(api, event, { sessionKey, runId }) {
  const { outcome, params } = await wantedOf(api, event.toolName);
  if (!outcome) return;
  const call = { tool: event.toolName, params: pick(event.params, params) };
  await ask(api, { ask: "called", run: { sessionKey, runId }, call });
}

/**
 * @param {Api} api
 * @param {Run} run
 */
async function tellEnd(api, run) {
  const { sessionKey, runId = "", agentId } = run;
  const answered = turns.get(runId)?.answered;
  turns.delete(runId);
  noteEnd(run);
  shared.open.delete(runId);
  const tell = () => ask(api, { ask: "end", run: { sessionKey, runId, agentId } }).catch(() => {});
  if (namesCard(run)) await tell();
  // remit answers in any order, and a request that came after the end would open the run again.
  else answered?.then(tell);
}

/**
 * Fails the start of a card that is refused, before it gets a sandbox.
 * @param {Api} api
 * @param {{sessionKey: string, requireCurrentConfig?: boolean}} params
 */
async function admit(api, { sessionKey, requireCurrentConfig }) {
  if (!namesCard({ sessionKey }) || modeOf(api) !== "enforce") return;
  const dispatching = requireCurrentConfig === true;
  const { refusal } = await judge(api, {}, { sessionKey }, { ask: "prepare", dispatching });
  if (refusal !== undefined) throw new Error(refusal);
}

/**
 * Puts remit before the container back ends, so that a refused card gets no container and its start fails.
 * OpenClaw does not document this use of them, which is why the hook before a run still judges every card.
 * @param {Api} api
 * @returns {Promise<Wrapping>}
 */
async function wrapBackends(api) {
  const sandbox = await import("openclaw/plugin-sdk/sandbox");
  shared.wrapping?.undo();
  const replacements = Reflect.get(globalThis, Symbol.for("openclaw.sandboxBackendFactories"));
  const wrapped = BACKENDS.flatMap((id) => {
    const create = sandbox.getSandboxBackendFactory(id);
    if (!create) return [];
    /** @type {typeof create} */
    const factory = async (params) => {
      await admit(api, params);
      return create(params);
    };
    // The SDK does not tell what else a back end has. Without this, no sandboxed subagent could be given a file.
    const rest = replacements?.get(id)?.registration ?? { capabilities: { readOnlyResourceMounts: true } };
    const manager = sandbox.getSandboxBackendManager(id) ?? undefined;
    const resolveWorkdir = sandbox.getSandboxBackendWorkdirResolver?.(id) ?? undefined;
    const restore = sandbox.registerSandboxBackend(id, { ...rest, manager, resolveWorkdir, factory });
    return [{ id, restore, registered: sandbox.getSandboxBackendFactory(id) }];
  });
  return {
    holds: () =>
      wrapped.length > 0 && wrapped.every(({ id, registered }) => sandbox.getSandboxBackendFactory(id) === registered),
    undo: () => wrapped.splice(0).forEach(({ restore }) => restore()),
  };
}

/**
 * Where no session has had a sandbox of remit's, the end of one needs no remit process.
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} run
 */
async function endSession(api, { reason = "" }, { agentId = "", sessionKey }) {
  const stateDir = stateDirOf(api);
  if (!sessionKey || !stateDir || !DISCARDING.includes(reason)) return;
  if (existsSync(join(stateDir, "remit", "sandboxes"))) await discard(api, agentId, sessionKey);
}

/**
 * What only a Gateway does, and none of OpenClaw's commands that load the plugin too.
 * @param {Api} api
 * @param {Promise<void>} backendRegistered
 */
function service(api, backendRegistered) {
  /** @type {Wrapping | undefined} */
  let wrapping;
  return {
    id: ID,
    async start() {
      // At its first request, remit closes the runs of a Gateway that died.
      ask(api, { ask: "status" }).catch(() => {});
      await backendRegistered;
      try {
        wrapping = shared.wrapping = await wrapBackends(api);
      } catch (error) {
        api.logger.warn(`remit: a card will be refused only once its sandbox has been made: ${textOf(error)}`);
      }
    },
    stop: () => wrapping?.undo(),
  };
}

/**
 * api.on does not say when it drops a hook, so this looks in the registry that runs are served from.
 * @param {string} name
 */
async function isRegistered(name) {
  const runtime = await sdk();
  const registry =
    runtime?.getPluginRuntimeGatewayRequestScope?.()?.pluginRegistry ??
    Reflect.get(globalThis, Symbol.for("openclaw.plugins.hook-runner-global-state"))?.registry;
  /** @type {{pluginId: string, hookName: string}[]} */
  const hooks = registry?.typedHooks ?? [];
  const listed = hooks.some((hook) => hook.pluginId === ID && hook.hookName === name);
  return listed && runtime?.getGlobalHookRunner?.()?.hasHooks(name) === true;
}

/** @param {Api} api */
async function status(api) {
  const config = api.pluginConfig ?? {};
  const [registered, calls] = await Promise.all(["before_agent_run", "before_tool_call"].map(isRegistered));
  const early = shared.wrapping?.holds() === true;
  const known = { version: VERSION, registered, calls, early, mode: modeOf(api), binary: config.binary };
  const backend = { registered: shared.backend?.holds() === true };
  try {
    const { policy, problems, grants, backend: tried } = await ask(api, { ask: "status", probe: true });
    if (Array.isArray(problems)) throw new Error(problems.join("; "));
    // An older binary would allow the calls of a bound agent.
    return { ...known, sessions: grants === true, policy, backend: { ...tried, ...backend } };
  } catch (error) {
    return { ...known, sessions: true, error: textOf(error), backend };
  }
}

export default {
  id: ID,
  name: ID,
  /** @param {Api} api */
  register(api) {
    api.on("before_agent_run", async (event, run) => {
      const { refusal: message } = await enforce(api, event, run, "run");
      if (message === undefined) return { outcome: "pass" };
      return { outcome: "block", reason: message === NO_VERDICT ? "no verdict" : "refused", message };
    });
    api.on("before_tool_call", async (event, run) => {
      const { refusal, confined } = await enforce(api, event, run, "call");
      if (refusal !== undefined) return { block: true, blockReason: refusal };
      noteTerminal(event);
      return confined ? keepInSandbox(event, run) : undefined;
    });
    api.on("after_tool_call", async (event, context) => {
      const run = runOf(event, context);
      if (namesCard(run)) await tellOutcome(api, event, run).catch(() => {});
      return undefined;
    });
    api.on("agent_end", async (event, context) => {
      await tellEnd(api, runOf(event, context));
      return undefined;
    });
    api.on("session_end", async (event, run) => {
      await endSession(api, event, run).catch(() => {});
      return undefined;
    });
    const access = { scope: "operator.read" };
    api.registerGatewayMethod("remit.status", async ({ respond }) => respond(true, await status(api)), access);
    const backendRegistered = registerBackend(api, admit);
    api.registerService?.(service(api, backendRegistered));
    keepWatching();
  },
};
