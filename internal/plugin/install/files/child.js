// Keeps the one remit process that the plugin asks, and speaks to it in lines of JSON.
// `remit plugin install` writes this file and overwrites any change to it.
import { spawn } from "node:child_process";
import { statSync } from "node:fs";
import { isAbsolute } from "node:path";

/**
 * @import {Wanted} from "./call.js"
 * @import {Judged} from "./ends.js"
 * @import {Api, Wrapping} from "./index.js"
 * @import {Turn} from "./runs.js"
 * @import {Unjudged} from "./witness.js"
 */

/**
 * @typedef {{known: Record<string, Wanted>, other: Wanted}} Table
 * @typedef {{version: number, id?: number, allow?: unknown, message?: unknown, problems?: unknown, policy?: unknown,
 *   grants?: unknown, stopped?: unknown, tools?: Table, standIn?: Record<string, string>, backend?: object,
 *   confined?: unknown, followed?: unknown, watching?: unknown, files?: {socket: string, key: string}}} Answer
 * @typedef {object} Child
 * @property {string} stamp
 * @property {(request: object, timeoutMs: number) => Promise<Answer>} send
 * @property {() => () => void} hold
 * @property {() => void} retire
 * @property {Promise<Answer>} [table]
 * @property {boolean} [watching] Whether a recorded run could be writing, by its latest answer.
 */

export const ID = "remit";
export const VERSION = 1;
// OpenClaw fails a run whose hook takes 15 s, whatever the mode.
const TIMEOUT_MS = 12_000;
// No run waits for the answer to news, and a command may have left remit much to read.
const NEWS_TIMEOUT_MS = 300_000;
// Changes with the type Child, so that one which an older plugin has left in the Gateway is replaced.
const CHILD_SHAPE = 3;
const RESTART_MS = 500;
const MAX_ANSWER_BYTES = 64 * 1024;
// The Gateway does not tell the end of everything, so only the latest are remembered.
const MAX_REMEMBERED = 1024;
const MAX_REQUEST_BYTES = 1024 * 1024;

/**
 * The Gateway loads the plugin again with each change to its config, and keeps one child through that.
 * @type {{gateway: string, child?: Child, open: Set<string>, turns?: Map<string, Turn>, api?: Api,
 *   wrapping?: Wrapping, backend?: Wrapping, terminals?: Set<string>, served?: Set<string>,
 *   calls?: Map<string, Judged>, unjudged?: Map<string, Unjudged>, opening?: Set<unknown>}}
 */
export const shared = (/** @type {any} */ (globalThis)[Symbol.for("remit.plugin.1")] ??= {
  gateway: `${process.pid}-${Date.now()}`,
  open: new Set(),
});

/** @param {unknown} error */
export const textOf = (error) => (error instanceof Error ? error.message : String(error));

/** @type {Promise<typeof import("openclaw/plugin-sdk/plugin-runtime") | undefined> | undefined} */
let imported;
export const sdk = () => (imported ??= import("openclaw/plugin-sdk/plugin-runtime").catch(() => undefined));

/** @param {Api} api */
export const stateDirOf = (api) => api.pluginConfig?.stateDir || api.runtime?.state?.resolveStateDir?.();

/**
 * Gives nothing if the promise rejects, or takes longer.
 * @template T
 * @param {number} ms
 * @param {Promise<T>} promise
 * @returns {Promise<T | undefined>}
 */
export function within(ms, promise) {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(undefined), ms);
    promise.then(resolve, () => resolve(undefined)).finally(() => clearTimeout(timer));
  });
}

/** @param {Set<string> | Map<string, unknown>} remembered */
export function forgetOldest(remembered) {
  const [oldest] = remembered.keys();
  if (remembered.size > MAX_REMEMBERED) remembered.delete(oldest);
}

/**
 * A run keeps the plugin's config from its start, so the mode is taken from the Gateway's present one.
 * @param {Api} api
 */
export function modeOf(api) {
  const config = api.runtime?.config?.current?.()?.plugins?.entries?.[ID]?.config ?? api.pluginConfig;
  return config?.mode === "observe" ? "observe" : "enforce";
}

/** @param {Answer} answer */
function takeNews({ problems, stopped }) {
  for (const problem of Array.isArray(problems) ? problems : []) shared.api?.logger.warn(`remit: ${problem}`);
  // Only the Gateway knows the commands that a session has left running on the host.
  const supervisor = Reflect.get(globalThis, Symbol.for("openclaw.processSupervisorHolder"))?.current;
  if (stopped) supervisor?.cancelScope?.(stopped, "manual-cancel");
}

/**
 * Open runs must be watched, and in the present mode, whether or not a call comes. So must what they have left running.
 * @param {boolean} [wasWatching]
 */
export function keepWatching(wasWatching) {
  if (shared.open.size === 0 && !wasWatching) return;
  setTimeout(() => shared.api && ask(shared.api, { ask: "status" }).catch(() => {}), RESTART_MS).unref();
}

/**
 * Starts remit, which ends when its input does, and so with the Gateway. After any fault it is replaced, and
 * killed once the commands that it runs have ended.
 * @param {string} binary
 * @param {string} stamp
 * @returns {Child}
 */
function startChild(binary, stamp) {
  const remit = spawn(binary, ["plugin", "hook", "--stay"], { windowsHide: true });
  /** @type {Map<number | undefined, (answer: Answer | Error) => void>} */
  const waiting = new Map();
  let [lastId, output, stderr] = [0, "", ""];

  const commands = new Set();
  let failed = false;

  function killIfIdle() {
    if (!failed || commands.size > 0) return;
    remit.kill("SIGKILL");
    remit.stdout.destroy();
  }

  /** @param {string} why */
  function fail(why) {
    failed = true;
    child.retire();
    killIfIdle();
    for (const settle of waiting.values()) settle(new Error(why));
    if (shared.child !== child) return;
    shared.child = undefined;
    keepWatching(child.watching);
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
        child.watching = answer.watching === true;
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
    hold() {
      const command = {};
      commands.add(command);
      return () => {
        commands.delete(command);
        killIfIdle();
      };
    },
    send: (request, timeoutMs) =>
      new Promise((resolve, reject) => {
        const id = ++lastId;
        const line = `${JSON.stringify({ id, ...request })}\n`;
        if (Buffer.byteLength(line) >= MAX_REQUEST_BYTES) throw new Error("the request is larger than 1 MiB");
        const timer = setTimeout(() => fail(`remit did not answer in ${timeoutMs / 1000} s`), timeoutMs);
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
  const stamp = JSON.stringify([binary, ino, size, mtimeMs, stateDir, CHILD_SHAPE]);
  if (shared.child?.stamp !== stamp) {
    shared.child?.retire();
    shared.child = startChild(binary, stamp);
  }
  shared.api = api;
  return shared.child;
}

/** Keeps the running remit alive for a command, until the function that it gives is called. @param {Api} api */
export const holdChild = (api) => childOf(api).hold();

/**
 * @param {Api} api
 * @param {object} request
 * @returns {Promise<Answer>}
 */
export async function ask(api, request, timeoutMs = TIMEOUT_MS) {
  const { pathMap, stateDir } = api.pluginConfig ?? {};
  const settings = { version: VERSION, gateway: shared.gateway, mode: modeOf(api), stateDir, pathMap };
  return childOf(api).send({ ...settings, ...request }, timeoutMs);
}

/**
 * Writes its line before it returns, and never rejects.
 * @param {Api} api
 * @param {object} news
 */
export const tell = (api, news) => ask(api, news, NEWS_TIMEOUT_MS).catch(() => undefined);

/**
 * Names the parameters of a tool that remit judges by. Each child is asked for its table once, so a new binary brings
 * its own.
 * @param {Api} api
 * @param {string} [toolName]
 * @returns {Promise<Wanted>}
 */
export async function wantedOf(api, toolName = "") {
  const child = childOf(api);
  child.table ??= ask(api, { ask: "tools" });
  const { tools } = await child.table;
  if (!tools) throw new Error("remit gave no table of tools; run remit plugin install");
  const name = toolName.toLowerCase();
  return Object.hasOwn(tools.known, name) ? tools.known[name] : tools.other;
}
