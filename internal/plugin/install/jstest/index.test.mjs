// Runs index.js against shell scripts that stand in for remit, and a stand-in for OpenClaw's SDK.
import assert from "node:assert/strict";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, it } from "node:test";

/** @import {Config, Run} from "../files/index.js" */

const root = mkdtempSync(join(tmpdir(), "remit-plugin-"));
after(() => rmSync(root, { recursive: true }));

const WORKER = { sessionKey: "agent:a:subagent:workboard-b-c", runId: "workboard:c:1", agentId: "a" };
/** The scripts run once for each request, with its id in $id. @param {string} rest */
const answer = (rest) => `echo '{"id":'$id',${rest}}'`;
const ALLOW = answer(`"version":1,"allow":true,"policy":"abc"`);

/**
 * Loads a copy of the plugin. Without a scope there is no SDK to import.
 * @param {string} script
 * @param {Config} [config]
 * @param {object} [scope]
 * @param {object} [runtime]
 */
async function load(script, config, scope, runtime) {
  const dir = mkdtempSync(join(root, "a b;$-"));
  const binary = join(dir, "remit");
  writeFileSync(binary, `#!/bin/sh\necho $$ >> "$0.pids"\nid=0\nwhile read -r line; do\nid=$((id + 1))\nprintf %s "$line" > "$0.in"\n${script}\ndone\n`, { mode: 0o755 });
  // Each copy keeps a child of its own, as if it were in another Gateway.
  writeFileSync(join(dir, "index.mjs"), readFileSync(new URL("../files/index.js", import.meta.url), "utf8").replace("remit.plugin.", dir));
  if (scope) {
    const sdk = join(dir, "node_modules", "openclaw");
    mkdirSync(sdk, { recursive: true });
    writeFileSync(join(sdk, "package.json"), `{"exports":{"./plugin-sdk/*":"./sdk.mjs"}}`);
    writeFileSync(
      join(sdk, "sdk.mjs"),
      `export const getPluginRuntimeGatewayRequestScope = () => (${JSON.stringify(scope)});
       export const getGlobalHookRunner = () => ({ hasHooks: () => true });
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
  const plugin = (await import(join(dir, "index.mjs"))).default;
  const service = { async start() {}, stop() {} };
  const registerService = (/** @type {object} */ registered) => Object.assign(service, registered);
  plugin.register({ pluginConfig: { binary, ...config }, runtime, logger: { warn() {} }, on: keep, registerGatewayMethod: keep, registerService });
  return {
    service,
    docker: async () => (await import(join(dir, "node_modules", "openclaw", "sdk.mjs"))).backends.docker,
    /** @type {(run: Run) => Promise<{outcome: string}>} */
    run: (run) => handlers.before_agent_run({ prompt: "Claim token: SECRET", senderIsOwner: true }, run),
    /** @type {(toolName: string, params: object, run?: Run) => Promise<{block: boolean} | undefined>} */
    call: (toolName, params, run = WORKER) => handlers.before_tool_call({ toolName, params }, run),
    children: () => readFileSync(`${binary}.pids`, "utf8").trim().split("\n").map(Number),
    binary,
    /** @type {() => Promise<Record<string, unknown>>} */
    status: () =>
      new Promise((resolve) =>
        handlers["remit.status"]({ respond: (/** @type {boolean} */ _, /** @type {{}} */ payload) => resolve(payload) }),
      ),
    request: () => (existsSync(`${binary}.in`) ? readFileSync(`${binary}.in`, "utf8") : ""),
  };
}

describe("the plugin", { concurrency: true }, () => {
  it("passes on the run and the connection, and never the prompt", async () => {
    const scopes = ["operator.admin"];
    const plugin = await load(ALLOW, { stateDir: "/s", pathMap: ["/a=/b"] }, { client: { connect: { scopes, auth: "SECRET" } } });
    assert.deepEqual(await plugin.run(WORKER), { outcome: "pass" });
    const { gateway, ...request } = JSON.parse(plugin.request());
    assert.match(gateway, new RegExp(`^${process.pid}-`));
    assert.deepEqual(request, {
      id: 1, version: 1, ask: "run", mode: "enforce", stateDir: "/s", pathMap: ["/a=/b"],
      run: { ...WORKER, senderIsOwner: true, connection: { scopes, synthetic: false } },
    });
  });

  it("follows a change of mode during a run", async () => {
    const config = { mode: "observe" };
    const runtime = { config: { current: () => ({ plugins: { entries: { remit: { config } } } }) } };
    const plugin = await load(answer(`"version":1,"allow":false`), { ...config }, undefined, runtime);
    assert.equal(await plugin.call("exec", {}), undefined);
    config.mode = "enforce";
    assert.equal((await plugin.call("exec", {}))?.block, true);
    assert.equal(JSON.parse(plugin.request()).mode, "enforce");
  });

  it("still asks when the SDK is missing", async () => {
    const plugin = await load(answer(`"version":1,"allow":false,"message":"no"`));
    assert.deepEqual(await plugin.run(WORKER), { outcome: "block", reason: "refused", message: "no" });
    assert.equal(JSON.parse(plugin.request()).run.connection, undefined);
  });

  /** @type {[Run, boolean][]} */
  const runs = [
    [{ sessionKey: "agent:a:main", runId: "workboard:c:1" }, true],
    [{ sessionKey: "agent:a:subagent:workboard-b-c", runId: "r" }, true],
    [{ sessionKey: "Subagent:Workboard-b-c" }, true],
    [{ sessionKey: "agent:workboard-a:main", runId: "announce:workboard:c:1" }, false],
    [{}, false],
  ];
  for (const [run, asked] of runs) {
    it(`${asked ? "asks about" : "leaves alone"} ${JSON.stringify(run)}`, async () => {
      const plugin = await load("exit 2");
      assert.equal((await plugin.run(run)).outcome, asked ? "block" : "pass");
      assert.equal(plugin.request() !== "", asked);
    });
  }

  /** @type {[string, string, Config?][]} */
  const faults = [
    ["refuses", answer(`"version":1,"allow":false`)],
    ["is missing", ALLOW, { binary: join(root, "absent") }],
    ["is not named", ALLOW, { binary: undefined }],
    ["is named by a relative path", ALLOW, { binary: "remit" }],
    ["answers another request", `id=99; ${ALLOW}; exit`],
    ["is killed", "kill -9 $$"],
    ["is silent", "exit"],
    ["is garbled", "echo allow"],
    ["answers null", "echo null"],
    ["answers with the wrong type", answer(`"version":1,"allow":"true"`)],
    ["answers in another version", answer(`"version":2,"allow":true`)],
    ["prints without end", "exec yes"],
    ["hangs", "trap '' TERM; exec sleep 60"],
  ];
  for (const [fault, script, config] of faults) {
    for (const [mode, outcome] of [["enforce", "block"], ["observe", "pass"]]) {
      it(`gives ${outcome} in ${mode} mode when remit ${fault}`, { timeout: 30_000 }, async () => {
        const plugin = await load(script, { ...config, mode });
        const [run, call] = await Promise.all([plugin.run(WORKER), plugin.call("exec", {})]);
        assert.deepEqual([run.outcome, call?.block ?? false], [outcome, outcome === "block"]);
      });
    }
  }

  it("passes on what a call names, and no content or token", async () => {
    const plugin = await load(ALLOW);
    assert.equal(await plugin.call("apply_patch", { token: "SECRET", child_id: "c", input: "*** Add File: a/b\n+SECRET", file_path: "d" }), undefined);
    const { params, paths } = JSON.parse(plugin.request()).call;
    assert.deepEqual([params.childId, paths, plugin.request().includes("SECRET")], ["c", ["d", "a/b"], false]);
  });

  it("passes on every path that a tool writes, and what a split's children are known by", async () => {
    const plugin = await load(ALLOW);
    const sent = () => JSON.parse(plugin.request()).call;
    await plugin.call("apply_patch", { input: `${" \n".repeat(500_000)} *** Add File: a\r/b\u2028c\r\n*** Move to: d` });
    assert.deepEqual(sent().paths, ["a\r/b\u2028c", "d"]);
    await plugin.call("nodes", { outPath: "o", notebook_path: "n", filePath: "f", file_path: "g" });
    assert.deepEqual(sent().paths, ["f", "g", "n", "o"]);
    await plugin.call("workboard_decompose", { children: [{ title: "SECRET", idempotencyKey: "\ufeffk ", tenant: "" }, null] });
    assert.deepEqual(sent().children, [{ idempotencyKey: "k", tenant: "" }, {}]);
  });

  it("does not even read the call of a session that names no card", async () => {
    const unreadable = new Proxy({}, { get: () => assert.fail(), ownKeys: () => assert.fail() });
    assert.equal(await (await load("exit 2")).call("apply_patch", unreadable, { sessionKey: "agent:a:main" }), undefined);
  });

  it("refuses a card before its container is made, for as long as it is loaded", async () => {
    const plugin = await load(answer(`"version":1,"allow":false,"message":"no"`), {}, {});
    const { manager } = await plugin.docker();
    const create = async (/** @type {object} */ params) => (await plugin.docker()).factory(params);
    await plugin.service.start();
    await assert.rejects(create({ ...WORKER, requireCurrentConfig: true }), { message: "no" });
    const { ask, dispatching, run } = JSON.parse(plugin.request());
    assert.deepEqual([ask, dispatching, run], ["prepare", true, { sessionKey: WORKER.sessionKey }]);
    assert.equal(await create({ sessionKey: "agent:a:main" }), "a container");
    assert.equal((await plugin.docker()).manager, manager);
    assert.equal((await plugin.docker()).capabilities.readOnlyResourceMounts, true);
    assert.equal((await plugin.status()).early, true);
    plugin.service.stop();
    assert.equal(await create(WORKER), "a container");
    assert.equal((await plugin.status()).early, false);
  });

  for (const [script, mode] of [[ALLOW, "enforce"], ["exit 2", "observe"]]) {
    it(`lets a container be made in ${mode} mode`, async () => {
      const plugin = await load(script, { mode }, {});
      await plugin.service.start();
      assert.equal(await (await plugin.docker()).factory(WORKER), "a container");
    });
  }

  it("starts remit with the Gateway, even where it can wrap no back end", async () => {
    const plugin = await load(ALLOW);
    await plugin.service.start();
    while (!plugin.request().includes(`"ask":"status"`)) await new Promise((resolve) => setTimeout(resolve, 50));
    assert.equal((await plugin.status()).early, false);
  });

  it("keeps one child, until it dies or the binary changes", async () => {
    const plugin = await load(ALLOW);
    await Promise.all([plugin.run(WORKER), plugin.call("exec", {}), plugin.status()]);
    assert.equal(plugin.children().length, 1);
    process.kill(plugin.children()[0], "SIGKILL");
    while (plugin.children().length < 2) await new Promise((resolve) => setTimeout(resolve, 100));
    appendFileSync(plugin.binary, "# newer\n");
    assert.equal(await plugin.call("exec", {}), undefined);
    assert.equal(plugin.children().length, 3);
  });

  it("enforces under a mode that it does not know", async () => {
    assert.equal((await (await load("exit 2", { mode: "obsrve" })).run(WORKER)).outcome, "block");
  });

  for (const pluginId of ["remit", "another"]) {
    it(`reports whether it is registered when the hook is ${pluginId}'s`, async () => {
      const plugin = await load(ALLOW, {}, { pluginRegistry: { typedHooks: [{ pluginId, hookName: "before_agent_run" }] } });
      const { registered, mode, policy } = await plugin.status();
      assert.deepEqual({ registered, mode, policy }, { registered: pluginId === "remit", mode: "enforce", policy: "abc" });
    });
  }

  it("reports a binary that cannot be run", async () => {
    const status = await (await load("", { binary: join(root, "absent") })).status();
    assert.match(String(status.error), /ENOENT/);
    assert.equal(status.registered, false);
  });
});
