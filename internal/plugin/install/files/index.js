// Asks remit before a Workboard worker gets a sandbox, before it runs, and before each tool call of a worker or of an
// agent that grants bind. It holds no rules, and works on the Gateway's one thread, so nothing here may cost more than
// linear time. `remit plugin install` writes this file and overwrites any change to it.
//
// A plugin that fails to load stops nothing, so nothing here may throw before the hooks are
// registered: OpenClaw's own modules are imported late, and the config is checked by use.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { discard, keepInSandbox, noteEnd, noteTerminal, registerBackend } from "./backend.js";
import { ask, ID, keepWatching, shared, stateDirOf, textOf } from "./child.js";
import { wrapBackends } from "./containers.js";
import { tellCalled, tellEnd } from "./ends.js";
import { followScript, isScript } from "./scripts.js";
import { status } from "./status.js";
import { admit, judgeCall, judgeRun, NO_VERDICT } from "./verdicts.js";
import { endWitnessed, endWitnessedRun } from "./witness.js";

/**
 * @import {HookEvent} from "./call.js"
 * @import {Run} from "./runs.js"
 */

/**
 * @typedef {{binary?: string, mode?: string, pathMap?: string[], stateDir?: string}} Config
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

// The reasons for a session's end after which nothing of it is wanted.
const DISCARDING = ["new", "reset", "deleted"];

/**
 * @param {HookEvent} event
 * @param {Run} context
 * @returns {Run}
 */
const runOf = (event, context) => ({ ...context, runId: context.runId ?? event.runId });

/**
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} run
 */
function endCall(api, event, run) {
  tellCalled(api, event, run);
  endWitnessed(api, event, run);
}

/**
 * @param {Api} api
 * @param {Run} run
 */
function endRun(api, run) {
  noteEnd(run);
  endWitnessedRun(api, run);
  return tellEnd(api, run);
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

export default {
  id: ID,
  name: ID,
  /** @param {Api} api */
  register(api) {
    api.on("before_agent_run", async (event, run) => {
      const { refusal: message } = await judgeRun(api, event, runOf(event, run));
      if (message === undefined) return { outcome: "pass" };
      return { outcome: "block", reason: message === NO_VERDICT ? "no verdict" : "refused", message };
    });
    api.on("before_tool_call", async (event, context) => {
      const run = runOf(event, context);
      if (isScript(run)) {
        await followScript(run, { called: (end) => endCall(api, end, run), ended: () => endRun(api, run) });
      }
      const { refusal, confined } = await judgeCall(api, event, run);
      if (refusal !== undefined) return { block: true, blockReason: refusal };
      noteTerminal(event);
      return confined ? keepInSandbox(event, run) : undefined;
    });
    api.on("after_tool_call", async (event, context) => {
      endCall(api, event, runOf(event, context));
      return undefined;
    });
    api.on("agent_end", async (event, context) => {
      await endRun(api, runOf(event, context));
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
