// Asks remit before a Workboard worker runs, and before each of its tool calls. It holds no rules.
// `remit plugin install` writes this file and overwrites any change to it.
//
// A plugin that fails to load stops nothing, so nothing here may throw before the hooks are
// registered: OpenClaw's own modules are imported late, and the config is checked by use.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { isAbsolute } from "node:path";

/**
 * @typedef {{binary?: string, mode?: string, pathMap?: string[], stateDir?: string}} Config
 * @typedef {{sessionKey?: string, runId?: string, agentId?: string, modelProviderId?: string, modelId?: string,
 *   requester?: {senderIsOwner?: boolean}}} Run
 * @typedef {{senderIsOwner?: boolean, runId?: string, toolName?: string, params?: Record<string, unknown>, derivedPaths?: string[]}} HookEvent
 * @typedef {{version: number, id?: number, allow?: unknown, message?: unknown, problems?: unknown, policy?: unknown, stopped?: unknown}} Answer
 * @typedef {{respond(ok: boolean, payload: object): void}} Call
 * @typedef {{stamp: string, send(request: object): Promise<Answer>, retire(): void}} Child
 * @typedef {object} Api
 * @property {Config} [pluginConfig]
 * @property {{config?: {current?(): {plugins?: {entries?: Record<string, {config?: Config}>}}}}} [runtime]
 * @property {{warn(message: string): void}} logger
 * @property {(hook: string, handler: (event: HookEvent, run: Run) => Promise<object | undefined>) => void} on
 * @property {(name: string, handler: (call: Call) => Promise<void>, options: {scope: string}) => void} registerGatewayMethod
 */

const ID = "remit";
const VERSION = 1;
// OpenClaw fails a run whose hook takes 15 s, whatever the mode.
const TIMEOUT_MS = 12_000;
const OBSERVE_WAIT_MS = 3_000;
const RESTART_MS = 500;
const MAX_ANSWER_BYTES = 64 * 1024;
const MAX_REQUEST_BYTES = 1024 * 1024;
const NO_VERDICT = "remit gave no verdict; run remit plugin status";
/** The parameters that name something. No other leaves the Gateway: they hold contents and claim tokens. */
const NAMING = ["id", "parentId", "childId", "parents", "agentId", "sessionKey", "cwd", "runtime", "command", "status"];
const PATHS = ["path", "filePath", "file"];
const PATCH_HEADER = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/**
 * The Gateway loads this module again with each change to its config, and keeps one child through that.
 * @type {{gateway: string, child?: Child, open: Set<string | undefined>, api?: Api}}
 */
const shared = (/** @type {any} */ (globalThis)[Symbol.for("remit.plugin.1")] ??= { gateway: `${process.pid}-${Date.now()}`, open: new Set() });

const sdk = () => import("openclaw/plugin-sdk/plugin-runtime").catch(() => undefined);

/** A run keeps the plugin's config from its start, so the mode is taken from the Gateway's present one. @param {Api} api */
function modeOf(api) {
  const config = api.runtime?.config?.current?.()?.plugins?.entries?.[ID]?.config ?? api.pluginConfig;
  return config?.mode === "observe" ? "observe" : "enforce";
}

/** @param {unknown} error */
const textOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {Run} run */
const namesCard = (run) =>
  /(^|:)subagent:workboard-/i.test(run.sessionKey ?? "") || /^workboard:/.test(run.runId ?? "");

/** @param {Answer} answer */
function takeNews({ problems, stopped }) {
  for (const problem of Array.isArray(problems) ? problems : []) shared.api?.logger.warn(`remit: ${problem}`);
  // Only the Gateway knows the commands that a session has left running on the host.
  if (stopped) Reflect.get(globalThis, Symbol.for("openclaw.processSupervisorHolder"))?.current?.cancelScope?.(stopped, "manual-cancel");
}

/** The cards of open runs must be watched, and in the present mode, whether or not a call comes. */
function keepWatching() {
  if (shared.open.size) setTimeout(() => shared.api && ask(shared.api, { ask: "status" }).catch(() => {}), RESTART_MS).unref();
}

/**
 * Starts remit, which ends when its input does, and so with the Gateway. After any fault it is killed.
 * @param {string} binary
 * @param {string} stamp
 * @returns {Child}
 */
function startChild(binary, stamp) {
  const remit = spawn(binary, ["plugin", "hook", "--stay"], { windowsHide: true });
  /** @type {Map<number | undefined, (answer: Answer | Error) => void>} */
  const waiting = new Map();
  let [lastId, output, stderr] = [0, "", ""];

  /** @param {string} why */
  function fail(why) {
    remit.kill("SIGKILL");
    remit.stdout.destroy();
    for (const settle of waiting.values()) settle(new Error(why));
    if (shared.child !== child) return;
    shared.child = undefined;
    keepWatching();
  }

  remit.on("error", (error) => fail(`remit could not be started (${Reflect.get(error, "code")})`));
  remit.on("close", (code, signal) => fail(`remit failed (${signal ?? `exit ${code}`}) ${stderr.split("\n", 1)[0]}`.trim()));
  // A remit that exits early breaks the pipe. Unheard, that error would end the Gateway.
  remit.stdin.on("error", () => {});
  remit.stderr.on("data", (text) => (stderr = (stderr + text).slice(0, 300)));
  remit.stdout.setEncoding("utf8").on("data", (text) => {
    const lines = (output + text).split("\n");
    output = lines.pop() ?? "";
    try {
      if (output.length > MAX_ANSWER_BYTES) throw new RangeError();
      for (const answer of lines.map((line) => JSON.parse(line))) {
        if (answer.version !== VERSION) throw new RangeError();
        waiting.get(answer.id)?.(answer);
        takeNews(answer);
      }
    } catch {
      fail("remit's answer could not be read"); // it is not quoted: it could be anything
    }
  });
  // An idle child must not keep one of OpenClaw's commands from ending.
  for (const handle of [remit, remit.stdin, remit.stdout, remit.stderr]) Reflect.get(handle, "unref")?.call(handle);

  /** @type {Child} */
  const child = {
    stamp,
    retire: () => void remit.stdin.end(),
    send: (request) =>
      new Promise((resolve, reject) => {
        const id = ++lastId;
        const line = `${JSON.stringify({ id, ...request })}\n`;
        if (Buffer.byteLength(line) >= MAX_REQUEST_BYTES) throw new Error("the request is larger than 1 MiB");
        const timer = setTimeout(() => fail(`remit did not answer in ${TIMEOUT_MS / 1000} s`), TIMEOUT_MS);
        waiting.set(id, (answer) => {
          clearTimeout(timer);
          waiting.delete(id);
          if (answer instanceof Error) reject(answer);
          else resolve(answer);
        });
        remit.stdin.write(line);
      }),
  };
  return child;
}

/**
 * @param {Api} api
 * @param {object} request
 * @returns {Promise<Answer>}
 */
async function ask(api, request) {
  const { binary, pathMap, stateDir } = api.pluginConfig ?? {};
  // A search of PATH or the working directory could find a file that a worker wrote.
  if (!binary || !isAbsolute(binary)) throw new Error("the plugin's config names no binary by its absolute path");
  const { ino, size, mtimeMs } = statSync(binary);
  const stamp = JSON.stringify([binary, ino, size, mtimeMs, stateDir]);
  if (shared.child?.stamp !== stamp) {
    shared.child?.retire();
    shared.child = startChild(binary, stamp);
  }
  shared.api = api;
  return shared.child.send({ version: VERSION, gateway: shared.gateway, mode: modeOf(api), stateDir, pathMap, ...request });
}

/** The connection on whose behalf the present code runs, if there is one. */
async function connection() {
  const client = (await sdk())?.getPluginRuntimeGatewayRequestScope?.()?.client;
  return client ? { scopes: client.connect?.scopes, synthetic: client.internal?.syntheticClient === true } : undefined;
}

/**
 * Gives the words of a refusal, or nothing. It never rejects. The prompt holds the claim token, so of the event only one flag is passed on.
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} run
 * @param {object} question
 * @returns {Promise<string | undefined>}
 */
async function judge(api, event, run, question) {
  const { sessionKey, runId, agentId, modelProviderId, modelId } = run;
  const senderIsOwner = event.senderIsOwner ?? run.requester?.senderIsOwner;
  try {
    const answer = await ask(api, { ...question, run: { sessionKey, runId, agentId, modelProviderId, modelId, senderIsOwner, connection: await connection() } });
    if (answer.allow !== true) return typeof answer.message === "string" ? answer.message : NO_VERDICT;
    shared.open.add(runId);
    return undefined;
  } catch (error) {
    api.logger.warn(`remit: no verdict for run ${runId}: ${textOf(error)}`);
    return NO_VERDICT;
  }
}

/** @type {typeof judge} */
async function enforce(api, event, context, question) {
  const run = { ...context, runId: context.runId ?? event.runId };
  if (!namesCard(run)) return undefined;
  const refusal = judge(api, event, run, question);
  if (modeOf(api) === "enforce") return refusal;
  // The short wait lets remit see the workspace before the worker changes it.
  await Promise.race([refusal, new Promise((resolve) => setTimeout(resolve, OBSERVE_WAIT_MS).unref())]);
  return undefined;
}

/** Stands for each text of a report, so that remit knows it on the card. @param {unknown} value @returns {string[]} */
function digestsOf(value) {
  if (typeof value === "string") return [createHash("sha256").update(value.trim().split(/\s+/).join(" ")).digest("hex").slice(0, 32)];
  return value instanceof Object ? Object.entries(value).flatMap(([key, part]) => (key === "token" ? [] : digestsOf(part))).slice(0, 200) : [];
}

/** OpenClaw takes a parameter in camel case, or else with underscores. @param {HookEvent} event */
function callOf({ toolName, params, derivedPaths }) {
  const text = (/** @type {unknown} */ value) => [value].flat().filter((part) => typeof part === "string").join(" ");
  const named = (/** @type {string} */ name) => text(params?.[name] ?? params?.[name.replace(/[A-Z]/, (letter) => `_${letter.toLowerCase()}`)]);
  const patched = toolName === "apply_patch" ? Object.values(params ?? {}).flatMap((value) => [...text(value).matchAll(PATCH_HEADER)]) : [];
  const paths = [...(derivedPaths ?? []), ...PATHS.map(named), text(params?.file_path), ...patched.map((header) => header[1])];
  const texts = toolName?.startsWith("workboard_") ? digestsOf(params) : [];
  return { tool: toolName, texts, params: Object.fromEntries(NAMING.map((name) => [name, named(name)])), paths: [...new Set(paths.filter(Boolean))] };
}

/** api.on does not say when it drops a hook, so this looks in the registry that runs are served from. @param {string} name */
async function isRegistered(name) {
  const runtime = await sdk();
  const registry =
    runtime?.getPluginRuntimeGatewayRequestScope?.()?.pluginRegistry ??
    Reflect.get(globalThis, Symbol.for("openclaw.plugins.hook-runner-global-state"))?.registry;
  /** @type {{pluginId: string, hookName: string}[]} */
  const hooks = registry?.typedHooks ?? [];
  return runtime?.getGlobalHookRunner?.()?.hasHooks(name) === true && hooks.some((hook) => hook.pluginId === ID && hook.hookName === name);
}

/** @param {Api} api */
async function status(api) {
  const config = api.pluginConfig ?? {};
  const [registered, calls] = await Promise.all(["before_agent_run", "before_tool_call"].map(isRegistered));
  const known = { version: VERSION, registered, calls, mode: modeOf(api), binary: config.binary };
  try {
    const { policy, problems } = await ask(api, { ask: "status" });
    return { ...known, policy, error: Array.isArray(problems) ? problems.join("; ") : undefined };
  } catch (error) {
    return { ...known, error: textOf(error) };
  }
}

export default {
  id: ID,
  name: ID,
  /** @param {Api} api */
  register(api) {
    api.on("before_agent_run", async (event, run) => {
      const message = await enforce(api, event, run, { ask: "run" });
      return message === undefined ? { outcome: "pass" } : { outcome: "block", reason: message === NO_VERDICT ? "no verdict" : "refused", message };
    });
    api.on("before_tool_call", async (event, run) => {
      const blockReason = await enforce(api, event, run, { ask: "call", call: callOf(event) });
      return blockReason === undefined ? undefined : { block: true, blockReason };
    });
    api.on("agent_end", async (event, { sessionKey, runId = event.runId }) => {
      shared.open.delete(runId);
      if (namesCard({ sessionKey, runId })) await ask(api, { ask: "end", run: { sessionKey, runId } }).catch(() => {});
      return undefined;
    });
    api.registerGatewayMethod("remit.status", async ({ respond }) => respond(true, await status(api)), { scope: "operator.read" });
    keepWatching();
  },
};
