// Asks remit before a Workboard worker gets a sandbox, before it runs, and before each of its tool calls.
// It holds no rules, and works on the Gateway's one thread, so nothing here may cost more than linear time.
// `remit plugin install` writes this file and overwrites any change to it.
//
// A plugin that fails to load stops nothing, so nothing here may throw before the hooks are
// registered: OpenClaw's own modules are imported late, and the config is checked by use.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { basename, isAbsolute } from "node:path";

/**
 * @typedef {{binary?: string, mode?: string, pathMap?: string[], stateDir?: string}} Config
 * @typedef {{sessionKey?: string, runId?: string, agentId?: string, modelProviderId?: string, modelId?: string,
 *   requester?: {senderIsOwner?: boolean}}} Run
 * @typedef {{senderIsOwner?: boolean, runId?: string, toolName?: string, toolKind?: string,
 *   params?: Record<string, unknown>, derivedPaths?: string[]}} HookEvent
 * @typedef {{param: string, writes: boolean, form: string}} PathParam
 * @typedef {{params?: string[], children?: string[], paths?: PathParam[], texts?: boolean, outcome?: boolean}} Wanted
 * @typedef {{known: Record<string, Wanted>, other: Wanted}} Table
 * @typedef {{version: number, id?: number, allow?: unknown, message?: unknown, problems?: unknown, policy?: unknown,
 *   stopped?: unknown, tools?: Table}} Answer
 * @typedef {{respond(ok: boolean, payload: object): void}} Call
 * @typedef {{stamp: string, send(request: object): Promise<Answer>, retire(): void, table?: Promise<Answer>}} Child
 * @typedef {{holds(): boolean, undo(): void}} Wrapping
 * @typedef {object} Api
 * @property {Config} [pluginConfig]
 * @property {{config?: {current?(): {plugins?: {entries?: Record<string, {config?: Config}>}}}}} [runtime]
 * @property {{warn(message: string): void}} logger
 * @property {(hook: string, handler: (event: HookEvent, run: Run) => Promise<object | undefined>) => void} on
 * @property {(service: {id: string, start(): Promise<void>, stop(): void}) => void} [registerService]
 * @property {(name: string, handler: (call: Call) => Promise<void>, options: {scope: string}) => void}
 *   registerGatewayMethod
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
const MAX_GUESSED_PATH = 4096;
const OPENING_HEADERS = ["*** Add File: ", "*** Update File: ", "*** Move to: "];
const DELETING_HEADER = "*** Delete File: ";
const BACKENDS = ["docker", "podman"];

/**
 * The Gateway loads this module again with each change to its config, and keeps one child through that.
 * @type {{gateway: string, child?: Child, open: Set<string | undefined>, api?: Api, wrapping?: Wrapping}}
 */
const shared = (/** @type {any} */ (globalThis)[Symbol.for("remit.plugin.1")] ??= {
  gateway: `${process.pid}-${Date.now()}`,
  open: new Set(),
});

const sdk = () => import("openclaw/plugin-sdk/plugin-runtime").catch(() => undefined);

/**
 * A run keeps the plugin's config from its start, so the mode is taken from the Gateway's present one.
 * @param {Api} api
 */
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
  const supervisor = Reflect.get(globalThis, Symbol.for("openclaw.processSupervisorHolder"))?.current;
  if (stopped) supervisor?.cancelScope?.(stopped, "manual-cancel");
}

/** The cards of open runs must be watched, and in the present mode, whether or not a call comes. */
function keepWatching() {
  if (shared.open.size === 0) return;
  setTimeout(() => shared.api && ask(shared.api, { ask: "status" }).catch(() => {}), RESTART_MS).unref();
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
  remit.on("close", (code, signal) => {
    fail(`remit failed (${signal ?? `exit ${code}`}) ${stderr.split("\n", 1)[0]}`.trim());
  });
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

/** Gives the running remit, or starts it if there is none or its binary has changed. @param {Api} api */
function childOf(api) {
  const { binary, stateDir } = api.pluginConfig ?? {};
  // A search of PATH or the working directory could find a file that a worker wrote.
  if (!binary || !isAbsolute(binary)) throw new Error("the plugin's config names no binary by its absolute path");
  const { ino, size, mtimeMs } = statSync(binary);
  const stamp = JSON.stringify([binary, ino, size, mtimeMs, stateDir]);
  if (shared.child?.stamp !== stamp) {
    shared.child?.retire();
    shared.child = startChild(binary, stamp);
  }
  shared.api = api;
  return shared.child;
}

/**
 * @param {Api} api
 * @param {object} request
 * @returns {Promise<Answer>}
 */
async function ask(api, request) {
  const { pathMap, stateDir } = api.pluginConfig ?? {};
  const settings = { version: VERSION, gateway: shared.gateway, mode: modeOf(api), stateDir, pathMap };
  return childOf(api).send({ ...settings, ...request });
}

/**
 * Gives the parameters of a tool that remit judges by. No other leaves the Gateway: they hold contents and claim
 * tokens. Each child is asked for its table once, so a new binary brings its own.
 * @param {Api} api
 * @param {HookEvent} event
 * @returns {Promise<Wanted>}
 */
async function wantedOf(api, { toolName = "" }) {
  const child = childOf(api);
  child.table ??= ask(api, { ask: "tools" });
  const { tools } = await child.table;
  if (!tools) throw new Error("remit gave no table of tools; run remit plugin install");
  const name = toolName.toLowerCase();
  return Object.hasOwn(tools.known, name) ? tools.known[name] : tools.other;
}

/** The connection on whose behalf the present code runs, if there is one. */
async function connection() {
  const client = (await sdk())?.getPluginRuntimeGatewayRequestScope?.()?.client;
  return client ? { scopes: client.connect?.scopes, synthetic: client.internal?.syntheticClient === true } : undefined;
}

/**
 * Gives the words of a refusal, or nothing. It never rejects.
 * The prompt holds the claim token, so of a run's event only one flag is passed on.
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} run
 * @param {{ask: string, dispatching?: boolean}} question
 * @returns {Promise<string | undefined>}
 */
async function judge(api, event, run, question) {
  const { sessionKey, runId, agentId, modelProviderId, modelId } = run;
  const senderIsOwner = event.senderIsOwner ?? run.requester?.senderIsOwner;
  try {
    const call = question.ask === "call" ? callOf(event, await wantedOf(api, event)) : undefined;
    const sender = { sessionKey, runId, agentId, modelProviderId, modelId, senderIsOwner };
    const answer = await ask(api, { ...question, call, run: { ...sender, connection: await connection() } });
    if (answer.allow !== true) return typeof answer.message === "string" ? answer.message : NO_VERDICT;
    if (question.ask !== "prepare") shared.open.add(runId);
    return undefined;
  } catch (error) {
    api.logger.warn(`remit: no verdict for run ${runId ?? sessionKey}: ${textOf(error)}`);
    return NO_VERDICT;
  }
}

/**
 * A session that names no card pays nothing, so its call is not even read.
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} context
 * @param {"run" | "call"} ask
 */
async function enforce(api, event, context, ask) {
  const run = { ...context, runId: context.runId ?? event.runId };
  if (!namesCard(run)) return undefined;
  const refusal = judge(api, event, run, { ask });
  if (modeOf(api) === "enforce") return refusal;
  // The short wait lets remit see the workspace before the worker changes it.
  await Promise.race([refusal, new Promise((resolve) => setTimeout(resolve, OBSERVE_WAIT_MS).unref())]);
  return undefined;
}

/**
 * Stands for each text of a report, so that remit knows it on the card.
 * @param {unknown} value
 * @returns {string[]}
 */
function digestsOf(value) {
  if (typeof value === "string") {
    return [createHash("sha256").update(value.trim().split(/\s+/).join(" ")).digest("hex").slice(0, 32)];
  }
  if (!(value instanceof Object)) return [];
  return Object.entries(value).flatMap(([key, part]) => (key === "token" ? [] : digestsOf(part))).slice(0, 200);
}

/** @param {unknown} value */
const textsOf = (value) => [value].flat().filter((part) => typeof part === "string");

/**
 * Gives a parameter's values that are set. OpenClaw takes its name with underscores too, as the second choice.
 * @param {unknown} params
 * @param {string} name
 * @returns {unknown[]}
 */
function spellingsOf(params, name) {
  const names = new Set([name, name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)]);
  return [...names].map((spelt) => Object(params)[spelt]).filter((value) => value != null);
}

/**
 * Gives those of the names that are set, as text that is trimmed as OpenClaw trims it. A name may be dotted.
 * @param {unknown} params
 * @param {string[]} names
 */
function pick(params, names = []) {
  /** @type {Record<string, string>} */
  const picked = {};
  for (const dotted of names) {
    let values = [params];
    for (const name of dotted.split(".")) values = values.flat().flatMap((part) => spellingsOf(part, name).slice(0, 1));
    if (values.length === 0) continue;
    const plain = values.flat().filter((value) => ["string", "number", "boolean"].includes(typeof value));
    picked[dotted] = plain.map((value) => String(value).trim()).join(",");
  }
  return picked;
}

/**
 * Follows a name such as attachments.media, through every item of each list on the way.
 * @param {unknown} params
 * @param {string} dotted
 */
function textsAt(params, dotted) {
  let values = [params];
  for (const name of dotted.split(".")) values = values.flatMap((value) => spellingsOf(value, name).flat());
  return textsOf(values);
}

/**
 * @param {string} patch
 * @param {string[]} headers
 */
function patchedPaths(patch, headers) {
  return patch.split("\n").flatMap((untrimmed) => {
    const line = untrimmed.trim();
    const header = headers.find((start) => line.startsWith(start));
    return header ? [line.slice(header.length)] : [];
  });
}

/**
 * OpenClaw drops some marks before a medium's name. What it then fetches, decodes or takes from its store is no path.
 * @param {string} text
 */
function mediaPaths(text) {
  const marks = /@\s*|media\s*:(?!\/\/)\s*/iy;
  const trimmed = text.trim();
  let start = 0;
  while (marks.test(trimmed)) start = marks.lastIndex;
  const source = trimmed.slice(start);
  if (/^(https?:\/\/|media:\/\/|data:)/i.test(source)) return [];
  if (/^file:/i.test(source) && URL.canParse(source)) return [new URL(source).href];
  return [text, source];
}

/**
 * @param {string} text
 * @param {string} form
 */
function pathsIn(text, form) {
  if (form === "patch") return patchedPaths(text, OPENING_HEADERS);
  if (form === "media") return mediaPaths(text);
  if (form === "guess") return text.length > MAX_GUESSED_PATH ? [] : mediaPaths(text);
  return [text];
}

/**
 * @param {HookEvent} event
 * @param {Wanted} wanted
 */
function callOf({ toolName, toolKind, params, derivedPaths }, wanted) {
  const patches = (wanted.paths ?? []).flatMap(({ param, form }) => (form === "patch" ? textsAt(params, param) : []));
  const removed = new Set(patches.flatMap((patch) => patchedPaths(patch, [DELETING_HEADER])));
  const removedNames = new Set([...removed].map((path) => basename(path)));
  // OpenClaw derives only the paths that a call would write, and does not say which of them it deletes.
  const derived = (derivedPaths ?? []).filter((path) => !removedNames.has(basename(path)));
  const paths = new Set(derived);
  const written = new Set(derived);
  for (const { param, writes, form } of wanted.paths ?? []) {
    for (const path of textsAt(params, param).flatMap((text) => pathsIn(text, form))) {
      paths.add(path);
      if (writes) written.add(path);
    }
  }
  const children = wanted.children ? [Object(params).children ?? []].flat() : [];
  return {
    tool: toolName,
    kind: toolKind,
    params: pick(params, wanted.params),
    paths: [...paths].filter(Boolean),
    written: [...written].filter(Boolean),
    removed: [...removed],
    texts: wanted.texts ? digestsOf(params) : [],
    children: children.map((child) => pick(child, wanted.children)),
  };
}

/**
 * A worker's change to its own card may have failed, and must then explain no change that someone else makes.
 * @param {Api} api
 * @param {HookEvent} event
 * @param {Run} run
 */
async function tellOutcome(api, event, run) {
  const { outcome, params } = await wantedOf(api, event);
  if (!outcome) return;
  await ask(api, { ask: "called", run, call: { tool: event.toolName, params: pick(event.params, params) } });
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
      const run = { sessionKey: params.sessionKey };
      if (namesCard(run) && modeOf(api) === "enforce") {
        const dispatching = params.requireCurrentConfig === true;
        const refusal = await judge(api, {}, run, { ask: "prepare", dispatching });
        if (refusal !== undefined) throw new Error(refusal);
      }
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

/** What only a Gateway does, and none of OpenClaw's commands that load the plugin too. @param {Api} api */
function service(api) {
  /** @type {Wrapping | undefined} */
  let wrapping;
  return {
    id: ID,
    async start() {
      // At its first request, remit closes the runs of a Gateway that died.
      ask(api, { ask: "status" }).catch(() => {});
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
      const message = await enforce(api, event, run, "run");
      if (message === undefined) return { outcome: "pass" };
      return { outcome: "block", reason: message === NO_VERDICT ? "no verdict" : "refused", message };
    });
    api.on("before_tool_call", async (event, run) => {
      const blockReason = await enforce(api, event, run, "call");
      return blockReason === undefined ? undefined : { block: true, blockReason };
    });
    api.on("after_tool_call", async (event, { sessionKey, runId = event.runId }) => {
      const run = { sessionKey, runId };
      if (namesCard(run)) await tellOutcome(api, event, run).catch(() => {});
      return undefined;
    });
    api.on("agent_end", async (event, { sessionKey, runId = event.runId }) => {
      const run = { sessionKey, runId };
      shared.open.delete(runId);
      if (namesCard(run)) await ask(api, { ask: "end", run }).catch(() => {});
      return undefined;
    });
    const access = { scope: "operator.read" };
    api.registerGatewayMethod("remit.status", async ({ respond }) => respond(true, await status(api)), access);
    api.registerService?.(service(api));
    keepWatching();
  },
};
