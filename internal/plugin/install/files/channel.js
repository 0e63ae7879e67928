// Carries file operations to remit on connections of their own, so that a large file keeps no verdict waiting.
// `remit plugin install` writes this file and overwrites any change to it.
import { connect } from "node:net";
import { ask, shared } from "./child.js";

/**
 * @import {Socket} from "node:net"
 * @import {Api} from "./index.js"
 */

/**
 * A frame is the length of its head and that of its body in four bytes each, the head as JSON, and the body.
 * @typedef {{head: object, body?: Buffer}} Request
 * @typedef {{path: string, stat?: {type: string, size: number, mtimeMs: number},
 *   entries?: {name: string, isDirectory: boolean}[], error?: {code: string, message: string}}} Outcome
 * @typedef {{head: Outcome, body: Buffer}} Reply
 * @typedef {{resolve(reply: Reply): void, reject(why: unknown): void}} Waiting
 * @typedef {{socket: Socket, child: unknown, waiting?: Waiting}} Channel
 */

const LENGTHS = 8;
const MAX_IDLE = 4;
// It ends an idle connection too.
const SILENCE_MS = 60_000;

/** Each carries one operation at a time. @type {Channel[]} */
const idle = [];

/** Gives a listener for a stream's chunks. @param {(reply: Reply) => void} take */
function frameReader(take) {
  /** @type {Buffer[]} */
  let chunks = [];
  let have = 0;
  let need = LENGTHS;
  return (/** @type {Buffer} */ chunk) => {
    chunks.push(chunk);
    have += chunk.length;
    if (have < need) return;
    const frame = Buffer.concat(chunks);
    const headEnd = LENGTHS + frame.readUInt32BE(0);
    chunks = [frame];
    need = headEnd + frame.readUInt32BE(4);
    if (have < need) return;
    chunks = [];
    have = 0;
    need = LENGTHS;
    take({ head: JSON.parse(frame.toString("utf8", LENGTHS, headEnd)), body: frame.subarray(headEnd) });
  };
}

/** @param {Socket} socket @param {Request} request */
function writeFrame(socket, { head, body }) {
  const text = Buffer.from(JSON.stringify(head));
  const lengths = Buffer.alloc(LENGTHS);
  lengths.writeUInt32BE(text.length, 0);
  lengths.writeUInt32BE(body?.length ?? 0, 4);
  socket.cork();
  socket.write(lengths);
  socket.write(text);
  if (body?.length) socket.write(body);
  socket.uncork();
}

/**
 * remit listens for this one connection, which shows a key first.
 * @param {Api} api
 * @returns {Promise<Channel>}
 */
async function open(api) {
  // An error's code would pass for the file's, and a missing binary for a missing file.
  const { files, message } = await ask(api, { ask: "files" }).catch(({ message }) => ({ files: undefined, message }));
  if (!files) throw new Error(`remit cannot be asked for files: ${message}`);
  const socket = connect(`\0${files.socket}`);
  /** @type {Channel} */
  const channel = { socket, child: shared.child };
  const read = frameReader((reply) => channel.waiting?.resolve(reply));
  socket.on("data", (/** @type {Buffer} */ chunk) => {
    try {
      read(chunk);
    } catch {
      socket.destroy();
    }
  });
  socket.on("error", () => {}); // it closes next
  socket.on("close", () => channel.waiting?.reject(new Error("remit did not finish the file operation")));
  socket.setTimeout(SILENCE_MS, () => socket.destroy());
  socket.write(files.key);
  return channel;
}

function takeIdle() {
  for (let channel = idle.pop(); channel; channel = idle.pop()) {
    if (channel.socket.writable && channel.child === shared.child) return channel;
    channel.socket.destroy();
  }
}

/**
 * @param {Api} api
 * @param {Request} request
 * @param {{signal?: AbortSignal, changes: boolean}} options
 * @returns {Promise<Reply>}
 */
export async function exchange(api, request, { signal, changes }) {
  signal?.throwIfAborted();
  const channel = takeIdle() ?? (await open(api));
  const { socket } = channel;

  // remit drops half a request. A change that it has whole will be made, so its outcome is awaited.
  function abort() {
    if (changes && socket.writableLength === 0) return;
    channel.waiting?.reject(signal?.reason);
    socket.destroy();
  }

  try {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", abort);
    socket.ref();
    return await new Promise((resolve, reject) => {
      channel.waiting = { resolve, reject };
      writeFrame(socket, request);
    });
  } finally {
    signal?.removeEventListener("abort", abort);
    channel.waiting = undefined;
    socket.unref();
    if (idle.length < MAX_IDLE) idle.push(channel);
    else socket.destroy();
  }
}
