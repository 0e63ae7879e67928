// A folder with one JSON file for each release. A file may name a base, and then holds only what differs from it.
import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";

/** @typedef {Record<string, any>} Json an object whose shape is the release's to choose */

/**
 * @param {unknown} value
 * @returns {value is Json}
 */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * Applies a JSON merge patch (RFC 7396).
 * @param {Json} base
 * @param {Json} patch
 */
export function merge(base, patch) {
  const merged = { ...base };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete merged[key];
    else merged[key] = isObject(value) ? merge(base[key] ?? {}, value) : value;
  }
  return merged;
}

/**
 * The merge patch that turns base into value.
 * @param {Json} base
 * @param {Json} value
 */
export function difference(base, value) {
  /** @type {Json} */
  const patch = {};
  for (const key of Object.keys({ ...value, ...base })) {
    if (isDeepStrictEqual(base[key], value[key])) continue;
    patch[key] = isObject(base[key]) && isObject(value[key]) ? difference(base[key], value[key]) : (value[key] ?? null);
  }
  return patch;
}

/**
 * JSON with a line for each key, and each list on one line.
 * @param {unknown} value
 * @returns {string}
 */
function format(value, indent = "") {
  if (!isObject(value) || Object.keys(value).length === 0) return JSON.stringify(value);
  const inner = `${indent}  `;
  const lines = Object.entries(value).map(([key, item]) => `${inner}${JSON.stringify(key)}: ${format(item, inner)}`);
  return `{\n${lines.join(",\n")}\n${indent}}`;
}

export class Store {
  /** @param {string} dir */
  constructor(dir) {
    this.dir = dir;
  }

  versions() {
    return fs.readdirSync(this.dir).map((name) => path.basename(name, ".json"));
  }

  /**
   * @param {string} version
   * @returns {string | undefined}
   */
  baseOf(version) {
    return this.#file(version).base;
  }

  /**
   * @param {string | undefined} version
   * @returns {Json}
   */
  read(version) {
    if (!version) return {};
    const { base, ...own } = this.#file(version);
    return merge(this.read(base), own);
  }

  /**
   * Writes a release, and keeps those that build on it as they were.
   * @param {string} version
   * @param {string | undefined} base
   * @param {Json} value
   */
  write(version, base, value) {
    const heirs = this.versions()
      .filter((other) => this.baseOf(other) === version)
      .map((heir) => ({ heir, was: this.read(heir) }));
    this.#put(version, base, value);
    for (const { heir, was } of heirs) this.#put(heir, version, was);
  }

  /** @param {string} version */
  #file(version) {
    return JSON.parse(fs.readFileSync(path.join(this.dir, `${version}.json`), "utf8"));
  }

  /**
   * @param {string} version
   * @param {string | undefined} base
   * @param {Json} value
   */
  #put(version, base, value) {
    const own = { ...(base && { base }), ...difference(this.read(base), value) };
    fs.writeFileSync(path.join(this.dir, `${version}.json`), `${format(own)}\n`);
  }
}
