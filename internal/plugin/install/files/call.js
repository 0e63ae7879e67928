// Takes from a tool call what remit judges it by. No other parameter leaves the Gateway: they hold contents and tokens.
// `remit plugin install` writes this file and overwrites any change to it.
import { createHash } from "node:crypto";
import { basename } from "node:path";

/**
 * @typedef {{senderIsOwner?: boolean, runId?: string, toolName?: string, toolKind?: string, reason?: string,
 *   params?: Record<string, unknown>, derivedPaths?: string[], toolCallId?: string, error?: string,
 *   result?: {details?: {status?: unknown, pid?: unknown}}}} HookEvent
 * @typedef {{tool?: string, callId?: string, failed: boolean, pid?: number, exited?: true, deferred?: true}} End
 * @typedef {{param: string, writes: boolean, form: string}} PathParam
 * @typedef {{params?: string[], children?: string[], options?: string[], paths?: PathParam[], texts?: boolean,
 *   outcome?: boolean, writes?: "named" | "any"}} Wanted
 */

const ANYWHERE = "**.";
const MAX_GUESSED_PATH = 4096;
const OPENING_HEADERS = ["*** Add File: ", "*** Update File: ", "*** Move to: "];
const DELETING_HEADER = "*** Delete File: ";
// The outcomes after which a command no longer runs. In a container, one that has timed out still does.
const OVER = ["completed", "blocked", "skipped"];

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
 * Gives the values of a key at any depth. OpenClaw repairs some calls after the hook, by moving and trimming keys.
 * @param {unknown} params
 * @param {string} name
 */
function valuesAnywhere(params, name) {
  const values = [];
  const parts = [params];
  for (const part of parts) {
    for (const [key, value] of Object.entries(Object(part))) {
      if (key.trim() === name && value != null) values.push(value);
      if (typeof value === "object") parts.push(value);
    }
  }
  return values;
}

/**
 * Gives the values that OpenClaw would take for a name, which may be dotted.
 * @param {unknown} params
 * @param {string} dotted
 * @returns {unknown[]}
 */
function valuesAt(params, dotted) {
  if (dotted.startsWith(ANYWHERE)) return valuesAnywhere(params, dotted.slice(ANYWHERE.length));
  let values = [params];
  for (const name of dotted.split(".")) values = values.flat().flatMap((part) => spellingsOf(part, name).slice(0, 1));
  return values;
}

/**
 * Gives each value of a parameter with its type, since OpenClaw tells false from "false".
 * @param {unknown} params
 * @param {string} param
 */
function optionsAt(params, param) {
  return valuesAt(params, param).flatMap((value) => {
    const type = Array.isArray(value) ? "list" : typeof value;
    const texts = [value].flat(Infinity).map((item) => (typeof item === "object" ? "" : String(item).trim()));
    return texts.map((text) => ({ param, type, text }));
  });
}

/**
 * Gives those of the names that are set, as text that is trimmed as OpenClaw trims it. A name may be dotted.
 * @param {unknown} params
 * @param {string[]} names
 */
export function pick(params, names = []) {
  /** @type {Record<string, string>} */
  const picked = {};
  for (const dotted of names) {
    const values = valuesAt(params, dotted);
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
 * OpenClaw attaches what a MEDIA: line of a message names, as one path or as several, and drops quotes and brackets.
 * @param {string} message
 */
function attachedPaths(message) {
  const lines = message.replace(/\[\[[^[\]]*\]\]/g, "").split(/\n|\\n/);
  return lines.flatMap((line) => {
    const named = /^media:(.*)/is.exec(line.trim())?.[1];
    if (!named) return [];
    const names = new Set([named, ...named.split(/["'`]/), ...named.split(/[\s"'`]/)]);
    return [...names].flatMap((name) => mediaPaths(/^[\s"'`[{(]*(.*[^"'`\\})\],]|)/s.exec(name)?.[1] ?? ""));
  });
}

/**
 * @param {string} text
 * @param {string} form
 */
function pathsIn(text, form) {
  if (form === "patch") return patchedPaths(text, OPENING_HEADERS);
  if (form === "media") return mediaPaths(text);
  if (form === "text") return attachedPaths(text);
  if (form === "guess") return text.length > MAX_GUESSED_PATH ? [] : mediaPaths(text);
  return [text];
}

/**
 * @param {HookEvent} event
 * @param {Wanted} wanted
 */
export function callOf({ toolName, toolKind, toolCallId, params, derivedPaths }, wanted) {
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
  const picked = [...(wanted.params ?? []), ...(wanted.children ?? []).map((name) => `children.${name}`)];
  const notText = picked.filter((name) => valuesAt(params, name).some((value) => typeof value !== "string"));
  return {
    tool: toolName,
    kind: toolKind,
    callId: toolCallId,
    params: pick(params, wanted.params),
    notText: notText.length > 0 ? notText : undefined,
    options: wanted.options?.flatMap((param) => optionsAt(params, param)),
    paths: [...paths].filter(Boolean),
    written: [...written].filter(Boolean),
    removed: [...removed],
    texts: wanted.texts ? digestsOf(params) : [],
    children: children.map((child) => pick(child, wanted.children)),
  };
}

/**
 * Gives what remit is told of a call's end. A command that OpenClaw has put in the background has a pid.
 * @param {HookEvent} event
 * @returns {End}
 */
export function endOf({ toolName, toolCallId, error, result }) {
  const end = { tool: toolName, callId: toolCallId, failed: Boolean(error) };
  const { status, pid } = result?.details ?? {};
  if (toolName !== "exec") return end;
  if (status === "running" && Number.isInteger(pid) && Number(pid) > 1) return { ...end, pid: Number(pid) };
  if (status === "approval-pending") return { ...end, exited: true, deferred: true };
  return OVER.includes(String(status)) ? { ...end, exited: true } : end;
}
