// Records one release. scripts/record-release starts it, in an empty folder and with no network.
import path from "node:path";
import { Bundle } from "./bundle.mjs";
import { recordContainers } from "./containers.mjs";
import { recordKeys } from "./keys.mjs";
import { recordConfigRules, recordState, recordToolRules } from "./rules.mjs";
import { difference, merge, Store } from "./store.mjs";
import { recordMediaFolders, recordToolNames } from "./tools.mjs";

/** @import { Json } from "./store.mjs" */

const [version, dist, only] = process.argv.slice(2);
const project = path.join(import.meta.dirname, "../..");
const recordings = new Store(path.join(project, "testdata/releases"));
const data = new Store(path.join(project, "internal/openclaw/release/data"));

/** @param {Bundle} bundle */
async function record(bundle) {
  const { appVersion, ...schemas } = await recordState(bundle);
  const { rules, roster } = await recordConfigRules(bundle);
  const { containers, recipe } = await recordContainers(bundle, roster);
  const { optional: optionalTools, ...names } = recordToolNames(bundle);
  const mediaFolders = recordMediaFolders(bundle);
  const toolRules = merge(await recordToolRules(bundle, roster), { tools: { ...names, mediaFolders } });
  return { appVersion, rules: { ...schemas, ...rules, recipe, ...toolRules }, containers, optionalTools };
}

/**
 * One line for each difference.
 * @param {Json} before
 * @param {Json} after
 * @returns {string[]}
 */
function describe(before, after, prefix = "") {
  return Object.keys(difference(before, after)).flatMap((key) => {
    /** @param {Json} side */
    const valueIn = (side) => (prefix === "keys." ? (side[key]?.split(" ") ?? []) : side[key]);
    const [was, now] = [valueIn(before), valueIn(after)];
    if (Array.isArray(was) && Array.isArray(now)) {
      const added = now.filter((item) => !was.includes(item)).map((item) => `+${item}`);
      const removed = was.filter((item) => !now.includes(item)).map((item) => `-${item}`);
      return `${prefix}${key}: ${[...added, ...removed].join(" ") || "in another order"}`;
    }
    if (was instanceof Object && now instanceof Object) return describe(was, now, `${prefix}${key}.`);
    return `${prefix}${key}: ${JSON.stringify(was)} -> ${JSON.stringify(now)}`;
  });
}

/** @param {Json} recording */
function nearestTo(recording) {
  /** @param {string} other */
  const distance = (other) => JSON.stringify(difference(recordings.read(other).rules, recording.rules)).length;
  const sizes = recordings.versions().map((other) => ({ other, size: distance(other) }));
  return sizes.sort((a, b) => a.size - b.size)[0]?.other;
}

/** @param {Bundle} bundle */
async function writeRules(bundle) {
  const recording = JSON.parse(JSON.stringify(await record(bundle)));
  const again = recordings.versions().includes(version);
  const base = again ? recordings.baseOf(version) : nearestTo(recording);
  const compared = again ? version : base;
  const before = recordings.read(compared);

  // What cannot be recorded stays as it was written for the release, or else for its base.
  const { confined } = data.read(compared).tools ?? {};
  const rules = { ...data.read(compared), ...recording.rules, tools: merge({ confined }, recording.rules.tools) };
  data.write(version, base, rules);
  recordings.write(version, base, recording);

  const changed = Object.keys(difference(before.containers ?? {}, recording.containers));
  const lines = describe(before.rules ?? {}, recording.rules);
  if (changed.length > 0) lines.push(`containers: ${changed.join(", ")}`);
  const against = again ? "its last recording" : (base ?? "nothing");
  console.log(`${version}, against ${against}:\n  ${lines.join("\n  ") || "no difference"}`);
}

/**
 * The keys build on the same release as the rules.
 * @param {Bundle} bundle
 */
async function writeKeys(bundle) {
  const base = data.baseOf(version);
  for (const [folder, keys] of Object.entries(await recordKeys(bundle))) {
    const store = new Store(path.join(data.dir, "..", folder));
    const lines = describe(store.read(store.versions().includes(version) ? version : base), keys);
    store.write(version, base, keys);
    console.log(`${version}, ${folder}:\n  ${lines.join("\n  ") || "no difference"}`);
  }
}

const bundle = new Bundle(dist);
if (only !== "keys") await writeRules(bundle);
await writeKeys(bundle);
process.exit(0);
