// Lists the keys that a release takes in each object of its config, in the form of release.Keys.
import { markRetired, startupRewrites } from "./retired.mjs";
import { anything, ofJsonSchema, ofZod } from "./shapes.mjs";

/** @import { Bundle } from "./bundle.mjs" */
/** @import { Shape } from "./shapes.mjs" */
/** @import { Json } from "./store.mjs" */

/**
 * @typedef {object} Place a value of the config, below which some object refuses unknown keys
 * @property {string[]} names
 * @property {string[]} retired
 * @property {boolean} closed it takes no other names
 * @property {Map<string, Place>} below by name, with * for any other name and [] for any item of a list
 */

/** A schema that contains itself is followed this far. */
const maxDepth = 14;

/**
 * @param {Shape[]} shapes what may stand at the place
 * @returns {Place | undefined}
 */
function placeOf(shapes, depth = 0) {
  if (shapes.length === 0 || shapes.includes(anything) || depth > maxDepth) return undefined;
  const objects = shapes.filter((shape) => shape.fields);
  const names = [...new Set(objects.flatMap((object) => Object.keys(object.fields ?? {})))].sort();
  /** @type {Map<string, Place>} */
  const below = new Map();
  for (const step of [...names, "*", "[]"]) {
    const choices = shapes.map((shape) => (step === "[]" ? shape.items : (shape.fields?.[step] ?? shape.others)));
    const place = placeOf(choices.flatMap((choice) => choice?.() ?? []), depth + 1);
    if (place) below.set(step, place);
  }
  const closed = objects.length > 0 && objects.every((object) => !object.others);
  return closed || below.size > 0 ? { names, retired: [], closed, below } : undefined;
}

/**
 * An open object with these fields.
 * @param {[string, Shape[]][]} fields
 * @returns {Shape[]}
 */
function holding(fields) {
  return [{ ...anything, fields: Object.fromEntries(fields.map(([name, shapes]) => [name, () => shapes])) }];
}

/**
 * The settings of the channels and plugins whose schemas come with the release.
 * @param {Bundle} bundle
 */
async function pluginShapes(bundle) {
  /** @type {Json[]} */
  const known = await bundle.get("GENERATED_BUNDLED_CHANNEL_CONFIG_METADATA");
  const manifests = bundle.plugins().map((plugin) => bundle.manifest(plugin));
  const channels = holding(known.map(({ channelId, schema }) => [channelId, ofJsonSchema(schema, schema)]));
  const entries = holding(
    manifests.map(({ id, configSchema: schema }) => [id, holding([["config", ofJsonSchema(schema, schema)]])]),
  );
  return holding([["channels", channels], ["plugins", holding([["entries", entries]])]]);
}

/** @param {Place} place */
function wordsOf({ names, retired, closed }) {
  return [...names, ...retired.map((name) => `-${name}`), ...(closed || names.length === 0 ? [] : ["*"])].join(" ");
}

/**
 * @param {Place} place
 * @returns {string} the same for two places that take the same keys at every depth
 */
const signature = (place) =>
  `${place.closed} ${wordsOf(place)}(${[...place.below].map(([step, inner]) => `${step}:${signature(inner)}`)})`;

/**
 * Writes each place once, the shallowest first, and points to it from those that are like it.
 * @param {Place} root
 */
function written(root) {
  /** @type {Map<string, string>} */
  const firstOf = new Map();
  /** @type {[string, string][]} */
  const lines = [];
  const queue = [{ path: "", place: root }];
  for (const { path, place } of queue) {
    const words = wordsOf(place);
    const first = firstOf.get(signature(place));
    if (first && (place.below.size > 0 || words.length > first.length)) {
      lines.push([path, `=${first}`]);
      continue;
    }
    firstOf.set(signature(place), first ?? path);
    if (words || place.closed) lines.push([path, words || "-"]);
    for (const [step, inner] of place.below) queue.push({ path: path ? `${path}.${step}` : step, place: inner });
  }
  return { keys: Object.fromEntries(lines.sort(([a], [b]) => (a < b ? -1 : 1))) };
}

/** @param {Bundle} bundle */
export async function recordKeys(bundle) {
  const core = placeOf(ofZod(await bundle.get("OpenClawSchema")));
  const plugins = placeOf(await pluginShapes(bundle));
  if (!core || !plugins) throw new Error("this release refuses no key; the recorder must follow its schema");
  const rewrites = await startupRewrites(bundle);
  markRetired(core, rewrites);
  markRetired(plugins, rewrites);
  return { keys: written(core), pluginkeys: written(plugins) };
}
