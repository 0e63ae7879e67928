// Runs remit's migration inside `openclaw doctor --fix`. Whatever goes wrong here, that command goes on.
// `remit plugin install` writes this file and overwrites any change to it.
import { execFile } from "node:child_process";

/**
 * @typedef {{config?: {plugins?: {entries?: {remit?: {config?: {binary?: string}}}}},
 *   env?: NodeJS.ProcessEnv, stateDir: string}} Params
 * @typedef {{changes: string[], notices: string[]}} Answer
 */

const TIMEOUT_MS = 30 * 60_000;

/**
 * No shell comes between, since remit works under the doctor's lock only as the doctor's own child.
 * @param {Params} params
 * @param {string[]} flags
 * @returns {Promise<Answer>}
 */
async function ask({ config, env, stateDir }, ...flags) {
  try {
    const binary = config?.plugins?.entries?.remit?.config?.binary ?? "";
    const args = ["plugin", "doctor", "--state-dir", stateDir, ...flags];
    return JSON.parse(await new Promise((resolve, reject) => {
      execFile(binary, args, { env, timeout: TIMEOUT_MS, windowsHide: true }, (error, stdout, stderr) =>
        error ? reject(stderr.trim() || error.message) : resolve(stdout));
    }));
  } catch (cause) {
    return { changes: [], notices: [`remit could not run here (${cause}). Nothing is lost. Next: remit doctor`] };
  }
}

export const stateMigrations = [{
  id: "remit-legacy-state",
  label: "remit: legacy cards, flows and tasks",
  doctorOnly: true,
  /** @param {Params} params */
  async detectLegacyState(params) {
    const { changes, notices } = await ask(params);
    return changes.length + notices.length ? { preview: [...changes, ...notices] } : null;
  },
  /** @param {Params} params */
  async migrateLegacyState(params) {
    const { changes, notices } = await ask(params, "--fix");
    // Any other kind of warning would stop the repairs that follow.
    return { changes, warnings: notices, warningDisposition: "recoverable" };
  },
}];
