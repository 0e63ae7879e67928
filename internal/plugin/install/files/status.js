// Answers `remit plugin status` with what only the Gateway can tell.
// `remit plugin install` writes this file and overwrites any change to it.
import { ask, ID, modeOf, sdk, shared, textOf, VERSION } from "./child.js";

/** @import {Api} from "./index.js" */

/**
 * api.on does not say when it drops a hook, so this looks in the registry that runs are served from.
 * @param {string} name
 */
async function isRegistered(name) {
  const runtime = await sdk();
  const registry =
    runtime?.getPluginRuntimeGatewayRequestScope?.()?.pluginRegistry ??
    Reflect.get(globalThis, Symbol.for("openclaw.plugins.hook-runner-global-state"))?.registry;
  /** @type {{pluginId: string, hookName: string}[]} */
  const hooks = registry?.typedHooks ?? [];
  const listed = hooks.some((hook) => hook.pluginId === ID && hook.hookName === name);
  return listed && runtime?.getGlobalHookRunner?.()?.hasHooks(name) === true;
}

/** @param {Api} api */
export async function status(api) {
  const config = api.pluginConfig ?? {};
  const [registered, calls] = await Promise.all(["before_agent_run", "before_tool_call"].map(isRegistered));
  const early = shared.wrapping?.holds() === true;
  const known = { version: VERSION, registered, calls, early, mode: modeOf(api), binary: config.binary };
  const backend = { registered: shared.backend?.holds() === true };
  try {
    const { policy, problems, grants, backend: tried } = await ask(api, { ask: "status", probe: true });
    if (Array.isArray(problems)) throw new Error(problems.join("; "));
    // An older binary would allow the calls of a bound agent.
    return { ...known, sessions: grants === true, policy, backend: { ...tried, ...backend } };
  } catch (error) {
    return { ...known, sessions: true, error: textOf(error), backend };
  }
}
