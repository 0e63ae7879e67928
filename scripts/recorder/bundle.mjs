// Reaches into a release's bundle, whose file names change with every build and which exports little.
import fs from "node:fs";
import { registerHooks } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";

export class Bundle {
  /** @type {Map<string, string[]>} the files that define each top-level name */
  #files = new Map();
  #dist;

  /** @param {string} dist */
  constructor(dist) {
    this.#dist = dist;
    const names = [...fs.readdirSync(dist).filter((name) => /\.m?js$/.test(name)), "plugins/runtime/index.js"];
    const files = names.map((name) => path.join(dist, name)).filter((file) => fs.existsSync(file));
    for (const file of files) {
      for (const [, name] of fs.readFileSync(file, "latin1").matchAll(/^(?:async function|function|const) (\w+)/gm)) {
        this.#files.set(name, [...(this.#files.get(name) ?? []), file]);
      }
    }
    const urls = new Set(files.map((file) => pathToFileURL(file).href));
    registerHooks({
      load(url, context, next) {
        const loaded = next(url, context);
        if (!urls.has(url)) return loaded;
        return { ...loaded, source: `${loaded.source}\nexport const inScope = (code) => eval(code);` };
      },
    });
  }

  /** @param {string} name */
  has(name) {
    return this.#files.has(name);
  }

  /** The folders of the plugins that come with the release. */
  plugins() {
    const manifests = fs.globSync("extensions/*/openclaw.plugin.json", { cwd: this.#dist });
    return manifests.map((file) => file.split("/")[1]).sort();
  }

  /**
   * The modules with which those plugins migrate their own settings.
   * @returns {Promise<any[]>}
   */
  doctorContracts() {
    const files = fs.globSync("extensions/*/doctor-contract-api.js", { cwd: this.#dist }).sort();
    return Promise.all(files.map((file) => import(path.join(this.#dist, file))));
  }

  /** @param {string} plugin */
  manifest(plugin) {
    return JSON.parse(fs.readFileSync(path.join(this.#dist, "extensions", plugin, "openclaw.plugin.json"), "utf8"));
  }

  /**
   * The text of the file that defines a name.
   * @param {string} name
   */
  source(name) {
    return fs.readFileSync(this.#file(name, ""), "utf8");
  }

  /**
   * The texts of the files that define a name of some pattern.
   * @param {RegExp} pattern
   */
  sources(pattern) {
    const files = [...this.#files].filter(([name]) => pattern.test(name)).flatMap(([, files]) => files);
    return [...new Set(files)].map((file) => fs.readFileSync(file, "utf8"));
  }

  /**
   * Evaluates code, by default the name itself, in the module that defines the name.
   * @param {string} name
   * @param {{code?: string, file?: string}} options file is how the module's name starts, where several define it
   * @returns {Promise<any>} whatever the release has there
   */
  async get(name, { code = name, file = "" } = {}) {
    return (await import(this.#file(name, file))).inScope(code);
  }

  /**
   * @param {string} name
   * @param {string} prefix
   */
  #file(name, prefix) {
    const file = this.#files.get(name)?.find((file) => path.basename(file).startsWith(prefix));
    if (!file) throw new Error(`this release does not define ${name}; the recorder must follow its code`);
    return file;
  }
}
