// Asks remit before a Workboard worker runs. It holds no rules. `remit plugin install` writes
// this file and overwrites any change to it.
//
// A plugin that fails to load stops nothing, so nothing here may throw before the hook is
// registered: OpenClaw's own modules are imported late, and the config is checked by use.
import { execFile } from "node:child_process";
import { isAbsolute } from "node:path";

/**
 * @typedef {{binary?: string, mode?: string, pathMap?: string[], stateDir?: string}} Config
 * @typedef {{sessionKey?: string, runId?: string, agentId?: string, modelProviderId?: string, modelId?: string}} Run
 * @typedef {{senderIsOwner?: boolean}} RunEvent
 * @typedef {{outcome: "pass"} | {outcome: "block", reason: string, message: string}} Outcome
 * @typedef {{version: number, allow?: unknown, message?: unknown, problems?: unknown, policy?: unknown}} Answer
 * @typedef {{respond(ok: boolean, payload: object): void}} Call
 * @typedef {object} Api
 * @property {Config} [pluginConfig]
 * @property {{warn(message: string): void}} logger
 * @property {(hook: string, handler: (event: RunEvent, run: Run) => Promise<Outcome>) => void} on
 * @property {(name: string, handler: (call: Call) => Promise<void>, options: {scope: string}) => void} registerGatewayMethod
 */

const ID = "remit";
const HOOK = "before_agent_run";
const VERSION = 1;
// OpenClaw fails a run whose hook takes 15 s, whatever the mode.
const TIMEOUT_MS = 12_000;
const OBSERVE_WAIT_MS = 3_000;
const MAX_OUTPUT_BYTES = 64 * 1024;
/** @type {Outcome} */
const PASS = { outcome: "pass" };

const sdk = () => import("openclaw/plugin-sdk/plugin-runtime").catch(() => undefined);

/** @param {Config} config */
const modeOf = (config) => (config.mode === "observe" ? "observe" : "enforce");

/** @param {unknown} error */
const textOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {Run} run */
const namesCard = (run) =>
  /(^|:)subagent:workboard-/i.test(run.sessionKey ?? "") || /^workboard:/.test(run.runId ?? "");

/**
 * @param {import("node:child_process").ExecFileException} error
 * @param {string} stderr
 */
function failureOf(error, stderr) {
  if (error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") return "remit printed too much";
  if (typeof error.code === "string") return `remit could not be started (${error.code})`;
  if (error.killed) return `remit did not answer in ${TIMEOUT_MS / 1000} s`;
  return `remit failed (${error.signal ?? `exit ${error.code}`}) ${stderr.split("\n", 1)[0].slice(0, 300)}`.trim();
}

/**
 * Runs `remit plugin hook`, with the request on its stdin.
 * @param {Config} config
 * @param {object} request
 * @returns {Promise<Answer>}
 */
async function ask(config, request) {
  const { binary, pathMap, stateDir } = config;
  // A search of PATH or the working directory could find a file that a worker wrote.
  if (!binary || !isAbsolute(binary)) throw new Error("the plugin's config names no binary by its absolute path");
  const limits = { timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
  /** @type {string} */
  const output = await new Promise((resolve, reject) => {
    const child = execFile(binary, ["plugin", "hook"], { ...limits, killSignal: "SIGKILL" }, (error, stdout, stderr) =>
      error ? reject(new Error(failureOf(error, stderr))) : resolve(stdout),
    );
    // A remit that exits early breaks the pipe. Unheard, that error would end the Gateway.
    child.stdin?.on("error", () => {});
    child.stdin?.end(JSON.stringify({ version: VERSION, mode: modeOf(config), stateDir, pathMap, ...request }));
  });
  try {
    const answer = JSON.parse(output);
    if (answer.version === VERSION) return answer;
  } catch {
    // The output is not quoted: it could be anything.
  }
  throw new Error("remit's answer could not be read");
}

/** The connection on whose behalf the present code runs, if there is one. */
async function connection() {
  const client = (await sdk())?.getPluginRuntimeGatewayRequestScope?.()?.client;
  return client ? { scopes: client.connect?.scopes, synthetic: client.internal?.syntheticClient === true } : undefined;
}

/**
 * Never rejects. The prompt holds the claim token, so of the event only one flag is passed on.
 * @param {Api} api
 * @param {RunEvent} event
 * @param {Run} run
 * @returns {Promise<Outcome>}
 */
async function judge(api, event, run) {
  const { sessionKey, runId, agentId, modelProviderId, modelId } = run;
  try {
    const answer = await ask(api.pluginConfig ?? {}, {
      ask: "run",
      run: { sessionKey, runId, agentId, modelProviderId, modelId, senderIsOwner: event.senderIsOwner, connection: await connection() },
    });
    for (const problem of Array.isArray(answer.problems) ? answer.problems : []) api.logger.warn(`remit: ${problem}`);
    if (answer.allow === true) return PASS;
    return { outcome: "block", reason: "refused", message: typeof answer.message === "string" ? answer.message : "remit refused this run" };
  } catch (error) {
    api.logger.warn(`remit: no verdict for run ${runId}: ${textOf(error)}`);
    return { outcome: "block", reason: "no verdict", message: "remit gave no verdict; run remit plugin status" };
  }
}

/**
 * @param {Api} api
 * @param {RunEvent} event
 * @param {Run} run
 * @returns {Promise<Outcome>}
 */
async function beforeRun(api, event, run) {
  if (!namesCard(run)) return PASS;
  const verdict = judge(api, event, run);
  if (modeOf(api.pluginConfig ?? {}) === "enforce") return verdict;
  // The short wait lets remit see the workspace before the worker changes it.
  await Promise.race([verdict, new Promise((resolve) => setTimeout(resolve, OBSERVE_WAIT_MS).unref())]);
  return PASS;
}

/** api.on does not say when it drops a hook, so this looks in the registry that runs are served from. */
async function hookIsRegistered() {
  const runtime = await sdk();
  const registry =
    runtime?.getPluginRuntimeGatewayRequestScope?.()?.pluginRegistry ??
    Reflect.get(globalThis, Symbol.for("openclaw.plugins.hook-runner-global-state"))?.registry;
  /** @type {{pluginId: string, hookName: string}[]} */
  const hooks = registry?.typedHooks ?? [];
  return (
    runtime?.getGlobalHookRunner?.()?.hasHooks(HOOK) === true &&
    hooks.some((hook) => hook.pluginId === ID && hook.hookName === HOOK)
  );
}

/** @param {Config} config */
async function status(config) {
  const known = { version: VERSION, registered: await hookIsRegistered(), mode: modeOf(config), binary: config.binary };
  try {
    return { ...known, policy: (await ask(config, { ask: "status" })).policy };
  } catch (error) {
    return { ...known, error: textOf(error) };
  }
}

export default {
  id: ID,
  name: ID,
  /** @param {Api} api */
  register(api) {
    api.on(HOOK, (event, run) => beforeRun(api, event, run));

    // Callers share one probe, so that a reader cannot start processes without bound.
    /** @type {Promise<object> | undefined} */
    let probe;
    api.registerGatewayMethod(
      "remit.status",
      async ({ respond }) => {
        probe ??= status(api.pluginConfig ?? {}).finally(() => (probe = undefined));
        respond(true, await probe);
      },
      { scope: "operator.read" },
    );
  },
};
