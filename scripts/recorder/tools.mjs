// Lists a release's tools from the text of its bundle, so none of its code has to run.
/** @import { Bundle } from "./bundle.mjs" */

const inCatalog = /^\t\tid: "([\w-]+)",\n(?:\t\t.*\n){0,4}\t\tsectionId/gm;
const inFactory = /^\t+name: "([\w-]+)",\n\t+(?:label|description|displaySummary|parameters)/gm;
const inDescriptor = /^\t\tname: "([\w-]+)",$/gm;
const inConstant = /^const \w+_TOOL_NAME = "([\w-]+)";$/gm;

/**
 * @param {string[]} sources
 * @param {RegExp} pattern
 */
const namesIn = (sources, pattern) => sources.flatMap((text) => [...text.matchAll(pattern)].map(([, name]) => name));

/**
 * No one list of a release has them all: the catalog lacks some that the factories make.
 * @param {Bundle} bundle
 */
function coreNames(bundle) {
  const catalog = namesIn([bundle.source("CORE_TOOL_DEFINITIONS")], inCatalog);
  const factories = namesIn([bundle.source("createOpenClawTools")], /\b(create\w+Tools?)\(/g);
  const modules = bundle.sources(new RegExp(`^(${factories.join("|")})$`));
  // The session library has factories of the same names, for tools that no Gateway offers.
  const made = namesIn(modules.filter((text) => !text.includes("\nfunction createFindTool(")), inFactory);
  if (catalog.length === 0 || made.length === 0) {
    throw new Error("this release names its tools in another way; the recorder must follow its code");
  }
  const described = namesIn(bundle.sources(/^CORE_TOOL_FACTORY_DESCRIPTORS$/), inDescriptor);
  const constants = namesIn(bundle.sources(/^(AUTOMATIONS|TOOL_SEARCH_RAW|CODE_MODE_WAIT)_TOOL_NAME$/), inConstant);
  return [...catalog, ...made, ...described, ...constants];
}

/**
 * Gives the tools of the core and of each bundled plugin, and those that a manifest marks as optional.
 * @param {Bundle} bundle
 */
export function recordToolNames(bundle) {
  const manifests = bundle.plugins().map((plugin) => bundle.manifest(plugin));
  const givers = manifests.filter((manifest) => manifest.contracts?.tools?.length > 0);
  /** @type {Record<string, string[]>} */
  const bundled = Object.fromEntries(givers.map(({ id, contracts }) => [id, contracts.tools.toSorted()]));
  const ofPlugins = Object.values(bundled).flat();
  const core = [...new Set(coreNames(bundle))].filter((name) => !ofPlugins.includes(name)).sort();
  const optional = ofPlugins.filter((name) => givers.some((manifest) => manifest.toolMetadata?.[name]?.optional));
  return { core, bundled, optional };
}

/**
 * Gives the folders of a state directory from which media tools may read.
 * @param {Bundle} bundle
 */
export function recordMediaFolders(bundle) {
  const list = bundle.source("buildMediaLocalRoots").match(/^function buildMediaLocalRoots[^]*?\[\n([^]*?)\n\t\]/m);
  // remit adds the other two itself, since they lie outside the state directory.
  const roots = (list?.[1] ?? "").split("\n").filter((root) => !/preferredTmpDir|resolvedConfigDir/.test(root));
  return roots.map((root) => {
    if (root.includes("resolveDeliveryQueueMediaDir(")) return "delivery-queue-media";
    const folder = root.match(/join\(resolvedStateDir, "([\w-]+)"\)/)?.[1];
    if (!folder) throw new Error("this release has a new kind of media root; the recorder must follow its code");
    return folder;
  });
}
