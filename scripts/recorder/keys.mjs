// Lists the keys that a release takes in each object of its config that refuses all others.
/** @import { Bundle } from "./bundle.mjs" */
/** @import { Json } from "./store.mjs" */

/** These sections are followed to any depth. Of the others, only their own keys are listed. */
const deepSections = ["agents", "tools", "session", "plugins"];

/**
 * Whether a schema is a step before the real one that only looks at its value, and gives it back.
 * @param {Json} schema
 */
function leavesKeys(schema) {
  const step = String(schema._zod.def.transform ?? "");
  return step !== "" && [...step.matchAll(/return (\w+)/g)].every(([, given]) => ["value", "NEVER"].includes(given)) && /return value;/.test(step);
}

/**
 * The objects, records and lists that a zod schema allows. Undefined stands for one that may hold anything.
 * @param {Json} schema
 * @returns {(Json | undefined)[]}
 */
function shapes(schema) {
  const { def } = schema._zod;
  if (def.innerType && def.type !== "catch") return shapes(def.innerType);
  if (def.type === "pipe") return shapes(leavesKeys(def.in) ? def.out : def.in);
  if (def.type === "lazy") return shapes(def.getter());
  if (def.type === "union") return def.options.flatMap(shapes);
  if (["object", "record", "array"].includes(def.type)) return [def];
  return ["string", "number", "boolean", "literal", "enum", "null", "undefined", "never"].includes(def.type) ? [] : [undefined];
}

/**
 * @param {(Json | undefined)[]} options what may stand at the path
 * @param {string[]} path with * for any key of a record, and [] for any item of a list
 * @param {Map<string, Set<string>>} closed
 */
function walk(options, path, closed) {
  const known = options.filter((def) => def !== undefined);
  if (known.length < options.length || path.length > (deepSections.includes(path[0]) ? 12 : 1)) return;
  const objects = known.filter((def) => def.type !== "array");
  const names = new Set(objects.flatMap((def) => Object.keys(def.shape ?? {})));
  if (objects.length > 0 && objects.every((def) => def.catchall?._zod.def.type === "never")) {
    closed.set(path.join("."), names);
    for (const name of names) walk(objects.flatMap((def) => (def.shape[name] ? shapes(def.shape[name]) : [])), [...path, name], closed);
  } else if (objects.length > 0 && objects.every((def) => def.type === "record")) {
    walk(objects.flatMap((def) => shapes(def.valueType)), [...path, "*"], closed);
  }
  const items = known.filter((def) => def.type === "array").flatMap((def) => shapes(def.element));
  if (items.length > 0) walk(items, [...path, "[]"], closed);
}

/** Keys that are moved only when they hold a real value, or by a plugin, so that trying names does not find them. */
const movedByValue = [
  "audio", "canvasHost", "cli", "session.agentToAgent", "tools.codeMode.runtime", "agents.entries.a.tools.codeMode.runtime",
  "tools.web.x_search", "tools.web.search.apiKey", "tools.web.fetch.firecrawl",
].map((key) => key.split("."));

/**
 * What rewrites a config before a Gateway judges it. Each step gives the config that it leaves.
 * @param {Bundle} bundle
 * @returns {Promise<{steps: ((config: Json) => Json)[], paths: string[][]}>} paths are those that the steps declare
 */
async function startupRewrites(bundle) {
  const loaderSteps = ["stripDeprecatedValidationKeys", "stripShippedPluginInstallConfigRecords", "withoutPluginInstallRecords", "migrateLegacyContextBudgetConfig"];
  const steps = [];
  for (const name of loaderSteps.filter((name) => bundle.has(name))) {
    const step = await bundle.get(name);
    steps.push(name.startsWith("migrate") ? (/** @type {Json} */ config) => step(config).config : step);
  }
  const repairs = bundle.sources(/^plan(Startup|Automatic)ConfigRepair$/).length > 0;
  /** @type {Json[]} */
  const migrations = repairs ? await bundle.get("LEGACY_CONFIG_MIGRATIONS") : [];
  steps.push(...migrations.map((migration) => (/** @type {Json} */ config) => (migration.apply(config, []), config)));
  const paths = migrations.flatMap((migration) => migration.legacyRules ?? []).map((rule) => rule.path);
  return { steps, paths: repairs ? [...paths, ...movedByValue] : [] };
}

/**
 * The names that the steps take out of the object at a path, when each holds the value.
 * @param {((config: Json) => Json)[]} steps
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

const madeUp = "aKeyThatNoReleaseKnows";

/**
 * Keys that the schema refuses, but that a Gateway moves or drops as it starts. They are found by
 * trying every name that the code for it mentions. An object from which any name is moved is not closed after all.
 * @param {Bundle} bundle
 * @param {Map<string, Set<string>>} closed
 */
async function retiredKeys(bundle, closed) {
  const { steps, paths } = await startupRewrites(bundle);
  const code = bundle.sources(/^LEGACY_CONFIG_MIGRATIONS/).join();
  const mentioned = [...code.matchAll(/"([a-z]\w*)"|delete [\w.]+\.(\w+)/g)].map(([, quoted, deleted]) => quoted ?? deleted);
  const candidates = [...new Set([...mentioned, "modelsWrite", "installs", "contextTokens", madeUp])];
  /** @type {Map<string, Set<string>>} */
  const retired = new Map();
  for (const [at, known] of closed) {
    const path = at ? at.split(".").map((step) => (step === "*" ? "a" : step)) : [];
    const unknown = candidates.filter((name) => !known.has(name));
    const declared = paths.filter((rule) => rule.length > path.length && path.every((step, i) => rule[i] === step)).map((rule) => rule[path.length]);
    const removed = [() => ({}), () => true, () => "x"].flatMap((value) => removedBy(steps, path, unknown, value));
    const names = [...declared, ...removed].filter((name) => !known.has(name));
    if (names.includes(madeUp)) closed.delete(at);
    else if (names.length > 0) retired.set(at, new Set(names));
  }
  // What agents.defaults may still hold, an agent may too, though some steps look for it only in agents.list.
  for (const [at, names] of [...retired].filter(([at]) => at.startsWith("agents.defaults"))) {
    const own = at.replace("agents.defaults", "agents.entries.*");
    if (closed.has(own)) retired.set(own, new Set([...names, ...(retired.get(own) ?? [])]));
  }
  return retired;
}

/** @param {Map<string, Set<string>>} keys */
const written = (keys) => Object.fromEntries([...keys].map(([path, names]) => [path, [...names].sort().join(" ")]));

/** @param {Bundle} bundle */
export async function recordKeys(bundle) {
  /** @type {Map<string, Set<string>>} */
  const closed = new Map();
  walk(shapes(await bundle.get("OpenClawSchema")), [], closed);
  const retired = await retiredKeys(bundle, closed);
  return { configKeys: written(closed), retiredKeys: written(retired) };
}
