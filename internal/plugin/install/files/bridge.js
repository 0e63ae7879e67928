// Gives OpenClaw the file operations of a confined session. remit does each one, and decides what it may touch.
// `remit plugin install` writes this file and overwrites any change to it.
import { homedir } from "node:os";
import { posix } from "node:path";
import { exchange } from "./channel.js";

/**
 * @import {Api} from "./index.js"
 */

/**
 * @typedef {{agent: string, sessionKey: string, work: string, provided?: {path: string, target: string}[]}} Session
 * @typedef {{filePath: string, cwd?: string, signal?: AbortSignal}} Target
 * @typedef {Target & {data: Buffer | string, encoding?: BufferEncoding, mkdir?: boolean}} Content
 * @typedef {Target & {maxBytes?: number}} Reading
 */

/**
 * Gives the rest of a path below a folder, or nothing if it lies elsewhere.
 * @param {string} folder
 * @param {string} path
 */
function below(folder, path) {
  const rest = posix.relative(folder, path);
  return rest === ".." || rest.startsWith("../") ? undefined : rest;
}

/**
 * Gives a value in place of the errors with some codes.
 * @template T
 * @param {string[]} codes
 * @param {T} value
 * @returns {(error: NodeJS.ErrnoException) => T}
 */
const insteadOf = (codes, value) => (error) => {
  if (!codes.includes(error.code ?? "")) throw error;
  return value;
};

/**
 * Makes what OpenClaw calls a SandboxFsBridge.
 * @param {Api} api
 * @param {Session} session
 */
export function createBridge(api, session) {
  const { work } = session;
  const provided = session.provided ?? [];

  /** Reads a path as OpenClaw's tools do, for which a first @ only marks a file. @param {Target} target */
  function absolute({ filePath, cwd = work }) {
    const path = filePath.replace(/^@/, "");
    if (path === "~" || path.startsWith("~/")) return posix.resolve(homedir() + path.slice(1));
    return posix.resolve(work, cwd, path);
  }

  /**
   * @param {string} op
   * @param {Target} target
   * @param {object} [options]
   * @param {Buffer} [data]
   */
  async function perform(op, target, options, data) {
    const request = { session, op, path: absolute(target), ...options };
    const changes = !["stat", "read", "list"].includes(op);
    const { head, body } = await exchange(api, { head: request, body: data }, { signal: target.signal, changes });
    if (!head.error) return { ...head, data: body };
    const { code, message } = head.error;
    throw Object.assign(code === "EFBIG" ? new RangeError(message) : new Error(message), { code });
  }

  /** @param {Reading} reading */
  async function read(reading) {
    const { maxBytes } = reading;
    if (maxBytes !== undefined && (!Number.isSafeInteger(maxBytes) || maxBytes < 0)) {
      throw new RangeError("maxBytes must be a whole number, and not negative");
    }
    return perform("read", reading, { maxBytes });
  }

  /** @param {string} op @param {Content} content */
  async function store(op, content) {
    const { data, encoding, mkdir } = content;
    const bytes = Buffer.isBuffer(data) ? data : Buffer.from(data, encoding);
    await perform(op, content, { parents: mkdir !== false }, bytes);
  }

  return {
    // OpenClaw looks at these only to hold a tool to the workspace, where its config asks for that.
    pathMappings: [
      ...provided.map(({ path, target }) => ({ containerRoot: path, hostRoot: target })),
      { containerRoot: work, hostRoot: work },
    ],

    /**
     * Only a path in the workspace gets a host path. OpenClaw needs it to see whether a link leaves the workspace, and
     * whether two names are one file of memory.
     * @param {Target} target
     */
    resolvePath(target) {
      const containerPath = absolute(target);
      const inWork = below(work, containerPath);
      const isProvided = provided.some(({ path }) => below(path, containerPath) !== undefined);
      const hostPath = inWork === undefined || isProvided ? undefined : containerPath;
      return { containerPath, relativePath: inWork ?? containerPath, hostPath };
    },

    /** @param {Target} target */
    stat: (target) => perform("stat", target).then(({ stat }) => stat, insteadOf(["ENOENT", "ENOTDIR"], null)),

    /** @param {Target} target */
    readDirectory: async (target) => (await perform("list", target)).entries ?? [],

    /** @param {Reading} reading */
    readFile: async (reading) => (await read(reading)).data,

    /** @param {Reading} reading */
    async readFileWithSource(reading) {
      const { data, path } = await read(reading);
      const workspace = await perform("stat", { filePath: work, signal: reading.signal });
      return { data, canonicalPath: path, workspaceRelativePath: below(workspace.path, path) };
    },

    /** @param {Content} content */
    writeFile: (content) => store("write", content),

    /** @param {Content} content */
    createFileExclusive: (content) => store("create", content).then(() => "created", insteadOf(["EEXIST"], "exists")),

    /** @param {Target} target */
    async mkdirp(target) {
      await perform("mkdir", target);
    },

    /** @param {Target & {recursive?: boolean, force?: boolean}} target */
    async remove(target) {
      const ignored = target.force === false ? [] : ["ENOENT"];
      await perform("remove", target, { recursive: target.recursive }).catch(insteadOf(ignored, undefined));
    },

    /** @param {{from: string, to: string, cwd?: string, signal?: AbortSignal}} move */
    async rename({ from, to, cwd, signal }) {
      await perform("rename", { filePath: from, cwd, signal }, { to: absolute({ filePath: to, cwd }) });
    },
  };
}
