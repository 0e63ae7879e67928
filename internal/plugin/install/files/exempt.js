// Tells whether a session's agent is one that the grants do not bind, without asking remit, so that no fault of remit's
// can stop it. The answer is remit's own, stored with the digest of the grants that it was given for.
// `remit plugin install` writes this file and overwrites any change to it.
import { createHash } from "node:crypto";
import { lstatSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/**
 * @typedef {{exempt: boolean, until?: string}} Standing
 * @typedef {{version: number, digest: string, agents: Record<string, Standing>, others: Standing}} Exemptions
 */

const VERSION = 1;
// Any other id would be respelt by OpenClaw, and could then be a bound agent's.
const PLAIN_ID = /^[a-z0-9][a-z0-9_-]{0,63}$/;

/** Reading a pipe would stop the Gateway. @param {string} path */
function readPlainFile(path) {
  if (!statSync(path).isFile()) throw new Error(`${path} is not a file`);
  return readFileSync(path);
}

/**
 * Gives every agent that a session names.
 * @param {{agentId?: string, sessionKey?: string}} run
 */
function agentsOf({ agentId, sessionKey }) {
  const inKey = /^\s*agent:([^:]*):/i.exec(sessionKey ?? "")?.[1];
  return [agentId, inKey].flatMap((id) => (id ? [id.toLowerCase()] : []));
}

/**
 * @param {Exemptions} stored
 * @param {string} agent
 */
function exempts(stored, agent) {
  if (!PLAIN_ID.test(agent)) return false;
  const { exempt, until } = Object.hasOwn(stored.agents, agent) ? stored.agents[agent] : stored.others;
  return exempt === true && (until === undefined || Date.now() < Date.parse(until));
}

/**
 * Both files are small, and reading them at each call leaves nothing that could be stale. In any doubt it says no.
 * @param {string | undefined} stateDir
 * @param {{agentId?: string, sessionKey?: string}} run
 */
export function isExempt(stateDir, run) {
  if (!stateDir) return false;
  try {
    const grants = join(stateDir, "remit", "grants.json5");
    if (!lstatSync(grants, { throwIfNoEntry: false })) return true;
    /** @type {Exemptions} */
    const stored = JSON.parse(readPlainFile(join(stateDir, "remit", "exempt.json")).toString());
    const agents = agentsOf(run);
    if (stored.version !== VERSION || agents.length === 0) return false;
    if (!agents.every((agent) => exempts(stored, agent))) return false;
    return stored.digest === createHash("sha256").update(readPlainFile(grants)).digest("hex");
  } catch {
    return false;
  }
}
