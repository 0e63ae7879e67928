// Puts remit before the container back ends, so that a refused card gets no container and its start fails.
// OpenClaw does not document this use of them, which is why the hook before a run still judges every card.
// `remit plugin install` writes this file and overwrites any change to it.
import { shared } from "./child.js";
import { admit } from "./verdicts.js";

/** @import {Api, Wrapping} from "./index.js" */

const BACKENDS = ["docker", "podman"];

/**
 * @param {Api} api
 * @returns {Promise<Wrapping>}
 */
export async function wrapBackends(api) {
  const sandbox = await import("openclaw/plugin-sdk/sandbox");
  shared.wrapping?.undo();
  const replacements = Reflect.get(globalThis, Symbol.for("openclaw.sandboxBackendFactories"));
  const wrapped = BACKENDS.flatMap((id) => {
    const create = sandbox.getSandboxBackendFactory(id);
    if (!create) return [];
    /** @type {typeof create} */
    const factory = async (params) => {
      await admit(api, params);
      return create(params);
    };
    // The SDK does not tell what else a back end has. Without this, no sandboxed subagent could be given a file.
    const rest = replacements?.get(id)?.registration ?? { capabilities: { readOnlyResourceMounts: true } };
    const manager = sandbox.getSandboxBackendManager(id) ?? undefined;
    const resolveWorkdir = sandbox.getSandboxBackendWorkdirResolver?.(id) ?? undefined;
    const restore = sandbox.registerSandboxBackend(id, { ...rest, manager, resolveWorkdir, factory });
    return [{ id, restore, registered: sandbox.getSandboxBackendFactory(id) }];
  });
  return {
    holds: () =>
      wrapped.length > 0 && wrapped.every(({ id, registered }) => sandbox.getSandboxBackendFactory(id) === registered),
    undo: () => wrapped.splice(0).forEach(({ restore }) => restore()),
  };
}
