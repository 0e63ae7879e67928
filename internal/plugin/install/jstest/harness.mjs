// Loads the plugin beside shell scripts that stand in for remit, and a stand-in for OpenClaw's SDK.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

/**
 * @import {Config} from "../files/index.js"
 * @import {Run} from "../files/runs.js"
 */

export const root = mkdtempSync(join(tmpdir(), "remit-plugin-"));
after(() => rmSync(root, { recursive: true }));

export const WORKER = { sessionKey: "agent:a:subagent:workboard-b-c", runId: "workboard:c:1", agentId: "a" };
/** The scripts run once for each request, with its id in $id. @param {string} rest */
export const answer = (rest) => `echo '{"id":'$id',${rest}}'`;
export const ALLOW = answer(`"version":1,"allow":true,"policy":"abc"`);

/** @type {(param: string, form: string, writes?: boolean) => object} */
export const path = (param, form, writes = false) => ({ param, form, writes });
export const TABLE = {
  known: {
    copy: { params: ["childId"], paths: [path("filePath", "path"), path("outPath", "path", true)] },
    exec: { params: ["command"], writes: "any" },
    write: { paths: [path("path", "path", true)], writes: "named" },
    exits: { options: ["elevated", "**.command", "absent"] },
    say: { paths: [{ param: "message", writes: false, form: "text" }] },
    job: { params: ["on", "times", "payload", "payload.kind", "steps.agentId", "absent.kind"] },
    patch: { paths: [path("input", "patch", true)] },
    send: { paths: [path("media", "media"), path("attachments.mediaUrl", "media")] },
    split: { params: ["id"], children: ["tenant", "idempotencyKey"], texts: true, outcome: true },
  },
  other: { params: ["command"], paths: [path("path", "path"), path("image", "guess")] },
};

/** A stand-in answers with the file beside it when it is asked for the table. @param {string} script */
const standIn = (script) => `#!/bin/sh
[ "$2" = stand-in ] && eval "$RUN"
echo $$ >> "$0.pids"
id=0
while read -r line; do
id=$((id + 1))
case $line in *'"ask":"tools"'*)
  echo >> "$0.tables"
  echo '{"id":'$id',"version":1,"tools":'"$(cat "$0.table")"'}'
  continue
esac
printf %s "$line" > "$0.in"
printf '%s\\n' "$line" >> "$0.all"
${script}
done
`;

/**
 * Loads a copy of the plugin. Without a scope there is no SDK to import.
 * @param {string} script
 * @param {Config} [config]
 * @param {object} [scope]
 * @param {object} [runtime]
 */
export async function load(script, config, scope, runtime) {
  const dir = mkdtempSync(join(root, "a b;$-"));
  const binary = join(dir, "remit");
  writeFileSync(binary, standIn(script), { mode: 0o755 });
  writeFileSync(`${binary}.table`, JSON.stringify(TABLE));
  // Each copy keeps a child of its own, as if it were in another Gateway.
  cpSync(new URL("../files", import.meta.url), dir, { recursive: true });
  writeFileSync(join(dir, "child.js"), readFileSync(join(dir, "child.js"), "utf8").replace("remit.plugin.", dir));
  const stateDir = join(dir, "state");
  mkdirSync(join(stateDir, "remit"), { recursive: true });
  const [grants, exempt] = ["grants.json5", "exempt.json"].map((name) => join(stateDir, "remit", name));
  if (scope) {
    const sdk = join(dir, "node_modules", "openclaw");
    mkdirSync(sdk, { recursive: true });
    writeFileSync(join(sdk, "package.json"), `{"exports":{"./plugin-sdk/*":"./sdk.mjs"}}`);
    writeFileSync(
      join(sdk, "sdk.mjs"),
      `export const getPluginRuntimeGatewayRequestScope = () => (${JSON.stringify(scope)});
       export const getGlobalHookRunner = () => ({ hasHooks: () => true });
       export const listeners = new Set();
       export const onInternalDiagnosticEvent = (heed) => listeners.add(heed) && (() => listeners.delete(heed));
       export const backends = { docker: { factory: async () => "a container", manager: {} } };
       export const getSandboxBackendFactory = (id) => backends[id]?.factory ?? null;
       export const getSandboxBackendManager = (id) => backends[id].manager;
       export function registerSandboxBackend(id, backend) {
         const previous = backends[id];
         backends[id] = backend;
         return () => (backends[id] = previous);
       }`,
    );
  }
  /** @type {Record<string, Function>} */
  const handlers = {};
  /** @type {(name: string, handler: Function) => void} */
  const keep = (name, handler) => void (handlers[name] = handler);
  const plugin = (await import(join(dir, "index.js"))).default;
  const service = { async start() {}, stop() {} };
  const registerService = (/** @type {object} */ registered) => Object.assign(service, registered);
  const api = { runtime, logger: { warn() {} }, on: keep, registerGatewayMethod: keep, registerService };
  plugin.register({ ...api, pluginConfig: { binary, stateDir, ...config } });
  const sdk = () => import(join(dir, "node_modules", "openclaw", "sdk.mjs"));
  return {
    service,
    grants,
    exempt,
    /** Writes grants, and remit's answer on them. @param {object} [rest] */
    bind(rest) {
      writeFileSync(grants, "{never: '/a'}");
      const digest = createHash("sha256").update(readFileSync(grants)).digest("hex");
      const agents = { free: { exempt: true }, bound: { exempt: false } };
      writeFileSync(exempt, JSON.stringify({ version: 1, digest, agents, others: { exempt: false }, ...rest }));
    },
    shared: Reflect.get(globalThis, Symbol.for(`${dir}1`)),
    /** @type {(run: Run) => Promise<void>} */
    end: (run) => handlers.agent_end({}, run),
    /** Waits for so many requests, and gives all. @param {number} count */
    async requests(count) {
      const all = () => (existsSync(`${binary}.all`) ? readFileSync(`${binary}.all`, "utf8").trim().split("\n") : []);
      while (all().length < count) await new Promise((resolve) => setTimeout(resolve, 20));
      return all().map((line) => JSON.parse(line));
    },
    sdk,
    backends: async () => (await sdk()).backends,
    async docker() {
      return (await this.backends()).docker;
    },
    handlers,
    stateDir,
    reload: () => plugin.register({ ...api, pluginConfig: { binary, stateDir, ...config } }),
    /** @type {(run: Run) => Promise<{outcome: string}>} */
    run: (run) => handlers.before_agent_run({ prompt: "Claim token: SECRET", senderIsOwner: true }, run),
    /** @type {(toolName: string, params: object, run?: Run) => Promise<{block: boolean} | undefined>} */
    call: (toolName, params, run = WORKER) => handlers.before_tool_call({ toolName, params }, run),
    /** @type {(toolName: string, params: object) => Promise<void>} */
    called: (toolName, params) => handlers.after_tool_call({ toolName, params }, WORKER),
    /** Gives what remit is told of a call. @param {string} toolName @param {object} params @param {object} [rest] */
    async sent(toolName, params, rest) {
      assert.equal(await handlers.before_tool_call({ toolName, params, ...rest }, WORKER), undefined);
      assert.doesNotMatch(this.request(), /SECRET/);
      return JSON.parse(this.request()).call;
    },
    children: () => readFileSync(`${binary}.pids`, "utf8").trim().split("\n").map(Number),
    binary,
    /** @type {() => Promise<Record<string, unknown>>} */
    status: () =>
      new Promise((resolve) => {
        const respond = (/** @type {boolean} */ _, /** @type {{}} */ payload) => resolve(payload);
        handlers["remit.status"]({ respond });
      }),
    request: () => (existsSync(`${binary}.in`) ? readFileSync(`${binary}.in`, "utf8") : ""),
  };
}
