// The sandbox back end `remit`. It decides nothing and keeps nothing of a session: OpenClaw is given a stand-in to run,
// and remit runs the command itself, in a sandbox made from the grants of that moment.
// `remit plugin install` writes this file and overwrites any change to it.
import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { createBridge } from "./bridge.js";
import { ask, forgetOldest, holdChild, ID, shared, textOf } from "./child.js";

/**
 * @import {HookEvent} from "./call.js"
 * @import {Api} from "./index.js"
 * @import {Run} from "./runs.js"
 */

/**
 * @typedef {{agent: string, sessionKey: string, work: string, provided: {path: string, target: string}[]}} Session
 * @typedef {object} Params What OpenClaw tells of a session's sandbox.
 * @property {string} sessionKey
 * @property {string} scopeKey
 * @property {string} workspaceDir
 * @property {string} [skillsWorkspaceDir]
 * @property {{hostPath: string, containerPath: string}[]} [readOnlyResourceMounts]
 * @property {{workspaceAccess: string, docker?: {env?: Record<string, string>}}} cfg
 * @typedef {(api: Api, params: Params) => Promise<void>} Admit Rejects for a session that may not start.
 * @typedef {{script: string, args?: string[], dir?: string, env?: Record<string, string>, terminal?: boolean}} Command
 * @typedef {{script: string, args?: string[], stdin?: Buffer | string, allowFailure?: boolean, signal?: AbortSignal}}
 *   ShellCommand
 */

// Takes the place of OpenClaw's own HOME and PATH, so that they can be told from those that a call asks for.
const UNSET = "/remit/unset";
const MAX_OUTPUT_BYTES = 100 * 1024 * 1024;

// The commands that are to get a terminal, and the sessions whose present turn has been given a sandbox.
const terminals = (shared.terminals ??= new Set());
const served = (shared.served ??= new Set());

/** @param {Run} run */
export const noteEnd = ({ sessionKey = "" }) => void served.delete(sessionKey);

/**
 * remit goes by the config on disk, but a turn may have begun before the Gateway took that up, and so have no sandbox.
 * OpenClaw then refuses a command that names one. Other calls are left alone, as only one plugin's rewrite counts.
 * @param {HookEvent} event
 * @param {Run} run
 */
export function keepInSandbox({ toolName, toolKind }, { sessionKey = "" }) {
  return toolName === "exec" && !toolKind && !served.has(sessionKey) ? { params: { host: "sandbox" } } : undefined;
}

/**
 * OpenClaw drops `pty` before it asks any back end, so it is taken from the call.
 * @param {HookEvent} event
 */
export function noteTerminal({ toolName, params }) {
  if (toolName !== "exec" || typeof params?.command !== "string") return;
  if (params.pty === true) forgetOldest(terminals.add(params.command));
  else terminals.delete(params.command);
}

/** The documentation of the OpenClaw that is running, to which its prompt sends an agent. There is one, or none. */
function manuals() {
  const script = process.argv[1] ?? "";
  if (!existsSync(script)) return [];
  for (let folder = realpathSync(script); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, "openclaw.mjs"))) return [join(folder, "docs")];
  }
  return [];
}

/**
 * The manual, and the places where OpenClaw would mount skills and attachments. remit leaves out those that are not
 * plain folders.
 * @param {Params} params
 */
function providedBy({ workspaceDir, skillsWorkspaceDir, readOnlyResourceMounts = [], cfg }) {
  const own = [join(workspaceDir, "skills"), join(workspaceDir, ".agents", "skills"), ...manuals()];
  const provided = own.map((path) => ({ path, target: path }));
  if (cfg.workspaceAccess === "rw" && skillsWorkspaceDir) {
    const path = join(workspaceDir, ".openclaw", "sandbox-skills", "skills");
    provided.push({ path, target: join(skillsWorkspaceDir, "skills") });
  }
  for (const { containerPath, hostPath } of readOnlyResourceMounts) {
    provided.push({ path: containerPath, target: hostPath });
  }
  return provided;
}

/**
 * @param {Params} params
 * @returns {Session}
 */
function sessionOf(params) {
  const [agent = ""] = [params.sessionKey, params.scopeKey].flatMap((key) => /^agent:([^:]+):/i.exec(key)?.[1] ?? []);
  return { agent, sessionKey: params.sessionKey, work: params.workspaceDir, provided: providedBy(params) };
}

/** @param {Record<string, string>} env */
function withoutDefaults(env) {
  return Object.fromEntries(Object.entries(env).filter(([, value]) => !String(value).endsWith(UNSET)));
}

/**
 * Gives the process to run for a command, and what to call when that has ended.
 * @param {Api} api
 * @param {Session} sandbox
 * @param {Command} command
 */
async function standInFor(api, sandbox, command) {
  let release = () => {};
  try {
    release = holdChild(api);
    const { standIn, problems } = await ask(api, { ask: "ticket", sandbox, command });
    if (!standIn) throw new Error(Array.isArray(problems) ? problems.join("; ") : "remit gave no ticket");
    return { argv: [String(api.pluginConfig?.binary), "plugin", "stand-in"], env: standIn, release };
  } catch (error) {
    release();
    throw new Error(`The command was not run: ${textOf(error)}. Your operator should run remit plugin status.`);
  }
}

/**
 * @param {Api} api
 * @param {Session} sandbox
 * @param {ShellCommand} command
 * @returns {Promise<{stdout: Buffer, stderr: Buffer, code: number}>}
 */
async function runShellCommand(api, sandbox, { script, args, stdin, allowFailure, signal }) {
  const { argv, env, release } = await standInFor(api, sandbox, { script, args, dir: sandbox.work });
  const options = { env, signal, cwd: "/", maxBuffer: MAX_OUTPUT_BYTES, encoding: /** @type {const} */ ("buffer") };
  return new Promise((resolve, reject) => {
    const standIn = execFile(argv[0], argv.slice(1), options, (error, stdout, stderr) => {
      const code = error ? error.code : 0;
      if (typeof code !== "number") reject(error);
      else if (code === 0 || allowFailure) resolve({ stdout, stderr, code });
      else reject(Object.assign(new Error(`${stderr}`.trim() || `exit ${code}`), { stdout, stderr, code }));
    });
    standIn.stdin?.on("error", () => {}).end(stdin); // a script need not read it
  }).finally(release);
}

/**
 * It neither waits for remit nor fails, so that an agent whose sandbox cannot be made can still say so.
 * @param {() => Api} api
 * @param {Params} params
 */
function handleFor(api, params) {
  const sandbox = sessionOf(params);
  forgetOldest(served.add(sandbox.sessionKey));
  ask(api(), { ask: "expect", sandbox }).catch(() => {});
  const runtimeId = [ID, sandbox.agent, sandbox.sessionKey].join("/");
  return {
    id: ID,
    runtimeId,
    runtimeLabel: runtimeId,
    configLabel: "the agent's grants",
    configLabelKind: "Source",
    capabilities: { readOnlyResourceMounts: true },
    env: { HOME: UNSET, PATH: UNSET, ...params.cfg.docker?.env },
    workdir: sandbox.work,
    // Only the sandbox can tell which folders it has, and a command that cannot enter one is told what is missing.
    workdirValidation: "backend",
    workdirRoots: ["/"],
    validateWorkdir: async (/** @type {string} */ workdir) => workdir,
    /** @param {{command: string, workdir?: string, env: Record<string, string>, usePty: boolean}} call */
    async buildExecSpec({ command, workdir = sandbox.work, env, usePty }) {
      const terminal = terminals.delete(command) || usePty;
      const asked = { script: command, dir: workdir, env: withoutDefaults(env), terminal };
      const { release, ...standIn } = await standInFor(api(), sandbox, asked);
      return { ...standIn, cwd: "/", stdinMode: terminal ? "pipe-open" : "pipe-closed", finalizeToken: release };
    },
    finalizeExec: async (/** @type {{token?: () => void}} */ { token }) => token?.(),
    runShellCommand: (/** @type {ShellCommand} */ command) => runShellCommand(api(), sandbox, command),
    createFsBridge: () => createBridge(api(), sandbox),
  };
}

/**
 * Ends a session's commands, and removes its /tmp and its home.
 * @param {Api} api
 * @param {string} agent
 * @param {string} sessionKey
 */
export async function discard(api, agent, sessionKey) {
  const { allow, problems } = await ask(api, { ask: "discard", sandbox: { agent, sessionKey } });
  if (allow !== true) throw new Error(`remit could not remove the session's folders: ${problems}`);
}

/**
 * @param {Api} registering
 * @param {Admit} admit
 */
function registrationOf(registering, admit) {
  // A session's handle outlives the plugin's config.
  const api = () => shared.api ?? registering;
  return {
    capabilities: { readOnlyResourceMounts: true },
    /** @param {Params} params */
    async factory(params) {
      await admit(api(), params);
      return handleFor(api, params);
    },
    resolveWorkdir: (/** @type {Params} */ { workspaceDir }) => workspaceDir,
    manager: {
      // No sandbox outlasts its command.
      describeRuntime: async () => ({ running: false, configLabelMatch: true }),
      /** @param {{entry: {containerName: string}}} runtime */
      removeRuntime({ entry }) {
        const [, agent, ...sessionKey] = entry.containerName.split("/");
        return discard(api(), agent, sessionKey.join("/"));
      },
    },
  };
}

/**
 * Registers the back end at once if it can, since OpenClaw's commands wait for no plugin. It never rejects.
 * The back end is replaced but never taken away, so that no run finds it missing while the plugin reloads.
 * @param {Api} api
 * @param {Admit} admit
 */
export async function registerBackend(api, admit) {
  try {
    const sdk = requireSdk() ?? (await import("openclaw/plugin-sdk/sandbox"));
    shared.backend?.undo();
    const undo = sdk.registerSandboxBackend(ID, registrationOf(api, admit));
    const factory = sdk.getSandboxBackendFactory(ID);
    shared.backend = { undo, holds: () => sdk.getSandboxBackendFactory(ID) === factory };
  } catch (error) {
    api.logger.warn(`remit: the sandbox back end is not registered, so no confined agent can run: ${textOf(error)}`);
  }
}

/** @returns {typeof import("openclaw/plugin-sdk/sandbox") | undefined} */
function requireSdk() {
  try {
    return createRequire(import.meta.url)("openclaw/plugin-sdk/sandbox");
  } catch {
    return undefined;
  }
}
