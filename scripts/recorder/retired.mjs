// Finds the keys that a release's schema refuses, but that its Gateway moves or drops as it starts.
/** @import { Bundle } from "./bundle.mjs" */
/** @import { Place } from "./keys.mjs" */
/** @import { Json } from "./store.mjs" */

/**
 * @typedef {object} Rewrites what changes a config before a Gateway judges it
 * @property {((config: Json) => Json)[]} steps each gives the config that it leaves
 * @property {string[][]} paths those that the steps declare
 * @property {string[]} names those that are worth trying
 */

/** Keys that are moved only when they hold a real value, so that trying names does not find them. */
const movedByValue = [
  "audio", "canvasHost", "cli", "session.agentToAgent", "tools.codeMode.runtime",
  "agents.entries.a.tools.codeMode.runtime", "tools.web.search.apiKey",
  "tools.web.fetch.firecrawl", "agents.entries.a.tools.exec.timeoutSec",
  "channels.discord.ui", "channels.discord.accounts.a.ui",
  ...["enabled", "handle", "requestPolicy", "stateDir"].map((name) => `plugins.entries.reef.config.${name}`),
].map((key) => key.split("."));

/** Retired objects that go only if they hold nothing but these keys. */
const movedIfOnly = [{ parent: "tools.web", name: "x_search", keys: ["apiKey"] }];

const loaderSteps = [
  "stripDeprecatedValidationKeys", "stripShippedPluginInstallConfigRecords", "withoutPluginInstallRecords",
  "migrateLegacyContextBudgetConfig", "removeLegacyCopilotDiscovery",
];

const sampleValues = [() => ({}), () => true, () => "x", () => ["x"]];

const madeUp = "aKeyThatNoReleaseKnows";

/**
 * @param {Bundle} bundle
 * @returns {Promise<Rewrites>}
 */
export async function startupRewrites(bundle) {
  /** @type {Rewrites["steps"]} */
  const steps = [];
  for (const name of loaderSteps.filter((name) => bundle.has(name))) {
    const step = await bundle.get(name);
    steps.push(name.startsWith("migrate") ? (config) => step(config).config : step);
  }
  const names = ["modelsWrite", "installs", "contextTokens", "discovery", madeUp];
  if (bundle.sources(/^plan(Startup|Automatic)ConfigRepair$/).length === 0) return { steps, paths: [], names };

  /** @type {Json[]} */
  const migrations = await bundle.get("LEGACY_CONFIG_MIGRATIONS");
  const contracts = await bundle.doctorContracts();
  for (const { apply } of migrations) steps.push((config) => (apply(config, []), config));
  if (bundle.has("migrateHeartbeatVisibility")) {
    const apply = await bundle.get("migrateHeartbeatVisibility");
    steps.push((config) => (apply(config, []), config));
  }
  for (const { normalizeCompatibilityConfig: normalize } of contracts) {
    if (normalize) steps.push((cfg) => normalize({ cfg }).config);
  }
  const rules = [...migrations, ...contracts].flatMap((owner) => owner.legacyRules ?? owner.legacyConfigRules ?? []);
  const code = bundle.sources(/^LEGACY_CONFIG_MIGRATIONS|^normalize(Legacy\w*|CompatibilityConfig)$/).join();
  const mentioned = [...code.matchAll(/"([a-z]\w*)"|delete [\w.]+\.(\w+)/g)].map((match) => match[1] ?? match[2]);
  return {
    steps,
    paths: [...rules.map((rule) => rule.path), ...movedByValue],
    names: [...new Set([...names, ...mentioned])],
  };
}

/**
 * The names that the steps take out of the object at a path, when each holds the value.
 * @param {Rewrites["steps"]} steps
 * @param {string[]} path
 * @param {string[]} names
 * @param {() => unknown} value
 */
function removedBy(steps, path, names, value) {
  /** @type {Json} */
  let config = Object.fromEntries(names.map((name) => [name, value()]));
  config = path.reduceRight((inner, step) => (step === "[]" ? [inner] : { [step]: inner }), config);
  for (const step of steps) {
    try {
      config = step(config);
    } catch {
      // A step that cannot take these values removes nothing.
    }
  }
  const left = path.reduce((outer, step) => outer?.[step === "[]" ? 0 : step], config);
  // Where the whole object went, that says nothing of its keys.
  return left ? names.filter((name) => !Object.hasOwn(left, name)) : [];
}

/**
 * Tries every name at every place. An object from which any name is moved is not closed after all.
 * @param {Place} place
 * @param {Rewrites} rewrites
 * @param {string[]} path
 */
export function markRetired(place, rewrites, path = []) {
  for (const [step, inner] of place.below) markRetired(inner, rewrites, [...path, step === "*" ? "a" : step]);
  if (place.closed) {
    /** @param {string | undefined} name */
    const isUnknown = (name) => name !== undefined && !place.names.includes(name);
    const unknown = rewrites.names.filter(isUnknown);
    const declared = rewrites.paths.filter((rule) => path.every((step, i) => rule[i] === step));
    const removed = sampleValues.flatMap((value) => removedBy(rewrites.steps, path, unknown, value));
    const retired = [...new Set([...declared.map((rule) => rule[path.length]), ...removed])].filter(isUnknown).sort();
    place.closed = !retired.includes(madeUp);
    place.retired = place.closed ? retired : [];
  }
  for (const { parent, name, keys } of rewrites.paths.length > 0 ? movedIfOnly : []) {
    if (parent !== path.join(".") || place.names.includes(name)) continue;
    place.names.push(name);
    place.retired = place.retired.filter((other) => other !== name);
    place.below.set(name, { names: [], retired: keys, closed: true, below: new Map() });
  }
  // What agents.defaults may still hold, an agent may too, though some steps look for it only in agents.list.
  if (path.join(".") === "agents") inherit(place.below.get("entries")?.below.get("*"), place.below.get("defaults"));
}

/**
 * @param {Place | undefined} own
 * @param {Place | undefined} defaults
 */
function inherit(own, defaults) {
  if (!own || !defaults) return;
  const inherited = defaults.retired.filter((name) => own.closed && !own.names.includes(name));
  own.retired = [...new Set([...own.retired, ...inherited])].sort();
  for (const [step, inner] of own.below) inherit(inner, defaults.below.get(step));
}
