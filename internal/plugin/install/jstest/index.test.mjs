import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { ALLOW, answer, load, path, root, WORKER } from "./harness.mjs";

/**
 * @import {Config} from "../files/index.js"
 * @import {Run} from "../files/runs.js"
 */

describe("the plugin", { concurrency: true }, () => {
  it("passes on the run and the connection, and never the prompt", async () => {
    const scopes = ["operator.admin"];
    const client = { connect: { scopes, auth: "SECRET" } };
    const plugin = await load(ALLOW, { stateDir: "/s", pathMap: ["/a=/b"] }, { client });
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

  it("passes on what the table names, and no content or token", async () => {
    const plugin = await load(ALLOW);
    const given = { token: "SECRET", path: "SECRET", child_id: " c", filePath: "a", file_path: "b", outPath: "o" };
    assert.deepEqual(await plugin.sent("Copy", given), {
      tool: "Copy", params: { childId: "c" }, paths: ["a", "b", "o"], written: ["o"], removed: [], texts: [],
      children: [],
    });
  });

  it("passes on flags, numbers and the parts of a parameter as text", async () => {
    const plugin = await load(ALLOW);
    const steps = [{ agent_id: "a" }, null, { agentId: "b", agent_id: "SECRET" }];
    const given = { on: false, times: 0, payload: { kind: " k", text: "SECRET" }, steps };
    const { params } = await plugin.sent("job", given);
    assert.deepEqual(params, { on: "false", times: "0", payload: "", "payload.kind": "k", "steps.agentId": "a,b" });
  });

  it("passes on each value of an option with its type, wherever its key lies", async () => {
    const plugin = await load(ALLOW);
    const job = { data: { "schedule ": { " command": ["sh", ["-c"]] } }, steps: [null, { command: { a: "SECRET" } }] };
    assert.deepEqual((await plugin.sent("exits", { elevated: false, command: null, job })).options, [
      { param: "elevated", type: "boolean", text: "false" },
      { param: "**.command", type: "list", text: "sh" },
      { param: "**.command", type: "list", text: "-c" },
      { param: "**.command", type: "object", text: "" },
    ]);
    const { options } = await plugin.sent("exits", { elevated: " false" });
    assert.deepEqual(options, [{ param: "elevated", type: "string", text: "false" }]);
  });

  it("passes on what the MEDIA: lines of a message attach, and none of its other text", async () => {
    const plugin = await load(ALLOW);
    const lines = [
      "SECRET media:/SECRET",
      ' media: "/a b.png"',
      "SECRET\\n[[reply_to_current]]MEDIA:(/c.pdf),",
      "MEDIA:https://example.com/(a)/SECRET",
      `MEDIA:${"(".repeat(200_000)}${")".repeat(200_000)}`,
    ];
    const { paths } = await plugin.sent("say", { message: lines.join("\n") });
    assert.deepEqual(paths, ["/a b.png", "/a", "b.png", "/c.pdf"]);
  });

  it("passes on the paths of a patch", async () => {
    const plugin = await load(ALLOW);
    const input = `${" \n".repeat(500_000)} *** Add File: a\r/b\u2028c\r\n+SECRET\n*** Move to: d`;
    const { paths, written } = await plugin.sent("patch", { input }, { derivedPaths: ["/e"] });
    assert.deepEqual(paths, ["/e", "a\r/b\u2028c", "d"]);
    assert.deepEqual(written, paths);
  });

  it("tells what a patch deletes from what it opens", async () => {
    const plugin = await load(ALLOW);
    const input = "*** Delete File: a/link\n*** Update File: b/link";
    const { paths, removed } = await plugin.sent("patch", { input }, { derivedPaths: ["/w/a/link", "/w/b/link"] });
    assert.deepEqual({ paths, removed }, { paths: ["b/link"], removed: ["a/link"] });
  });

  it("takes no URL or data for a path", async () => {
    const plugin = await load(ALLOW);
    const media = ["https://example.com/SECRET", " @MEDIA: DATA:image/png,SECRET", "media://inbound/SECRET"];
    assert.deepEqual((await plugin.sent("send", { media })).paths, []);
    const attachments = [{ mediaUrl: "MEDIA:/a" }, { media_url: "file:/b", name: "SECRET" }, null, { mediaUrl: "c:d" }];
    const { paths, written } = await plugin.sent("send", { attachments, media: `${"@ ".repeat(100_000)}data:SECRET` });
    assert.deepEqual(paths, ["MEDIA:/a", "/a", "file:///b", "c:d"]);
    assert.deepEqual(written, []);
  });

  it("guesses at the paths of a tool that the table lacks", async () => {
    const plugin = await load(ALLOW);
    const image = ["b.png", "SECRET".repeat(1000)];
    const { params, paths } = await plugin.sent("constructor", { command: "ls", path: "a", image, text: "SECRET" });
    assert.deepEqual(params, { command: "ls" });
    assert.deepEqual(paths, ["a", "b.png"]);
  });

  it("names the parameters that are not text, since OpenClaw may pass over them", async () => {
    const plugin = await load(ALLOW);
    const given = { id: ["a"], children: [{ tenant: "t" }, { idempotency_key: 5 }] };
    assert.deepEqual((await plugin.sent("split", given)).notText, ["id", "children.idempotencyKey"]);
    assert.equal((await plugin.sent("split", { id: "a", children: [{ tenant: null }] })).notText, undefined);
  });

  it("passes on what a split's children are known by, and its texts as digests", async () => {
    const plugin = await load(ALLOW);
    const given = { token: "SECRET", children: [{ idempotencyKey: "\ufeffk ", tenant: "", title: "SECRET" }, null] };
    const { children, texts } = await plugin.sent("split", given);
    assert.deepEqual(children, [{ idempotencyKey: "k", tenant: "" }, {}]);
    assert.equal(texts.length, 3);
  });

  it("tells the end of a call only where the table asks for it", async () => {
    const plugin = await load(ALLOW);
    for (const tool of ["copy", "split"]) {
      await plugin.call(tool, { id: "c" });
      await plugin.called(tool, { id: "c", token: "SECRET" });
    }
    const [, second, { ask, call }] = await plugin.requests(3);
    assert.equal(second.ask, "call");
    assert.deepEqual({ ask, call }, { ask: "called", call: { tool: "split", failed: false, params: { id: "c" } } });
  });

  it("asks each binary for its table once", async () => {
    const plugin = await load(ALLOW);
    await Promise.all([plugin.call("copy", {}), plugin.call("send", {})]);
    writeFileSync(`${plugin.binary}.table`, JSON.stringify({ known: {}, other: { paths: [path("newer", "path")] } }));
    assert.deepEqual((await plugin.sent("copy", { newer: "a" })).paths, []);
    appendFileSync(plugin.binary, "# newer\n");
    assert.deepEqual((await plugin.sent("copy", { newer: "a" })).paths, ["a"]);
    assert.equal(readFileSync(`${plugin.binary}.tables`, "utf8"), "\n\n");
  });

  for (const mode of ["enforce", "observe"]) {
    it(`has no verdict on a call in ${mode} mode when remit gives no table`, async () => {
      const plugin = await load(ALLOW, { mode });
      writeFileSync(`${plugin.binary}.table`, "null");
      assert.equal((await plugin.call("copy", {}))?.block, mode === "enforce" ? true : undefined);
      assert.equal(plugin.request(), "");
    });
  }

  it("does not even read the call of a session that has no card and no grants", async () => {
    const unreadable = new Proxy({}, { get: () => assert.fail(), ownKeys: () => assert.fail() });
    const plugin = await load("exit 2");
    assert.equal(await plugin.call("patch", unreadable, { sessionKey: "agent:a:main" }), undefined);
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
      const typedHooks = [{ pluginId, hookName: "before_agent_run" }];
      const plugin = await load(ALLOW, {}, { pluginRegistry: { typedHooks } });
      const { registered, mode, policy } = await plugin.status();
      assert.deepEqual([registered, mode, policy], [pluginId === "remit", "enforce", "abc"]);
    });
  }

  it("reports a binary that cannot be run", async () => {
    const status = await (await load("", { binary: join(root, "absent") })).status();
    assert.match(String(status.error), /ENOENT/);
    assert.equal(status.registered, false);
  });
});

describe("a session with no card", { concurrency: true }, () => {
  const REFUSE = answer(`"version":1,"allow":false,"message":"no"`);
  /** @type {(agentId: string, runId?: string) => Run} */
  const chat = (agentId, runId = "r") => ({ agentId, sessionKey: `agent:${agentId}:main`, runId });
  const inAnHour = new Date(Date.now() + 3_600_000).toISOString();

  /** @type {[string, Run, object, boolean][]} */
  const standings = [
    ["an exempt agent", chat("free"), {}, false],
    ["a bound agent", chat("bound"), {}, true],
    ["an exempt agent that only its key names", { sessionKey: "Agent:Free:main" }, {}, false],
    ["an exempt agent with a bare key", { agentId: "free", sessionKey: "global" }, {}, false],
    ["an exempt agent in a bound one's session", { ...chat("bound"), agentId: "free" }, {}, true],
    ["no agent", { sessionKey: "main" }, { others: { exempt: true } }, true],
    ["an id that would be respelt", chat("bound!"), { others: { exempt: true } }, true],
    ["a new agent, where those are bound", chat("constructor"), {}, true],
    ["a new agent, where those are exempt", chat("constructor"), { others: { exempt: true } }, false],
    ["an agent whose exemption lasts", chat("new"), { others: { exempt: true, until: inAnHour } }, false],
    ["an agent whose exemption is over", chat("new"), { others: { exempt: true, until: "2020-01-01" } }, true],
    ["an agent that other grants exempted", chat("free"), { digest: "0" }, true],
    ["an agent that a newer remit exempted", chat("free"), { version: 2 }, true],
    ["an agent whose answer is damaged", chat("free"), { agents: null }, true],
  ];
  for (const [who, run, stored, judged] of standings) {
    it(`${judged ? "is judged" : "starts no remit"} for ${who}`, async () => {
      const plugin = await load(REFUSE);
      plugin.bind(stored);
      assert.deepEqual(await plugin.run(run), { outcome: "pass" });
      assert.deepEqual(await plugin.call("exec", {}, run), judged ? { block: true, blockReason: "no" } : undefined);
      await plugin.end(run);
      assert.equal(plugin.shared.child !== undefined, judged);
    });
  }

  it("reads what a released remit stored", async () => {
    const stateDir = fileURLToPath(new URL("../../../../testdata/released/v1-exempt/state", import.meta.url));
    const plugin = await load(REFUSE, { stateDir });
    const results = await Promise.all(["main", "ops", "web", "new"].map((id) => plugin.call("exec", {}, chat(id))));
    assert.deepEqual(results.map((result) => result?.block === true), [false, false, true, false]);
  });

  it("names the session whose message began a turn, and no other source", async () => {
    for (const [sourceTool, sentBy] of [["sessions_send", "agent:lead:main"], ["subagent_announce"]]) {
      const plugin = await load(REFUSE);
      await plugin.run({ ...chat("free"), inputProvenance: { sourceTool, sourceSessionKey: "agent:lead:main" } });
      writeFileSync(plugin.grants, "{}");
      await plugin.call("sessions_send", {}, chat("free"));
      assert.equal(JSON.parse(plugin.request()).run.sentBy, sentBy);
    }
  });

  it("follows the grants as they appear, change and go, and keeps the run's model", async () => {
    const plugin = await load(REFUSE);
    const refused = async () => (await plugin.call("exec", {}, chat("free")))?.block === true;
    await plugin.run({ ...chat("free"), modelProviderId: "p", modelId: "m" });
    assert.equal(await refused(), false);
    writeFileSync(plugin.grants, "{}");
    assert.equal(await refused(), true);
    assert.deepEqual(JSON.parse(plugin.request()).run, { ...chat("free"), modelProviderId: "p", modelId: "m" });
    plugin.bind();
    assert.equal(await refused(), false);
    writeFileSync(plugin.grants, "{never: '/b'}");
    assert.equal(await refused(), true);
    rmSync(plugin.grants);
    assert.equal(await refused(), false);
    symlinkSync("absent", plugin.grants);
    assert.equal(await refused(), true);
    rmSync(plugin.grants);
    execFileSync("mkfifo", [plugin.grants]);
    assert.equal(await refused(), true);
  });

  it("finds the grants where the plugin's config names no state directory", async () => {
    const stateDir = mkdtempSync(join(root, "state-"));
    const runtime = { state: { resolveStateDir: () => stateDir } };
    const plugin = await load(REFUSE, { stateDir: undefined }, undefined, runtime);
    assert.equal(await plugin.call("exec", {}, chat("a")), undefined);
    cpSync(plugin.binary, join(stateDir, "remit", "grants.json5"));
    assert.equal((await plugin.call("exec", {}, chat("a")))?.block, true);
  });

  it("is refused its calls, and only those, when remit is missing", async () => {
    const plugin = await load(ALLOW, { binary: join(root, "absent") });
    plugin.bind();
    assert.deepEqual(await plugin.run(chat("bound")), { outcome: "pass" });
    assert.equal((await plugin.call("exec", {}, chat("bound")))?.block, true);
    assert.equal(await plugin.call("exec", {}, chat("free")), undefined);
  });

  it("waits for no call that cannot write in observe mode, and tells the end last", { timeout: 10_000 }, async () => {
    const plugin = await load(`until [ -e "$0.go" ]; do sleep 0.05; done; ${REFUSE}`, { mode: "observe" });
    plugin.bind();
    await plugin.run(chat("bound"));
    assert.equal(await plugin.call("send", {}, chat("bound")), undefined);
    await plugin.end(chat("bound"));
    writeFileSync(`${plugin.binary}.go`, "");
    const requests = await plugin.requests(3);
    assert.deepEqual(requests.map(({ ask }) => ask).sort(), ["call", "end", "run"]);
    assert.deepEqual([requests[2].ask, requests[2].run], ["end", chat("bound")]);
  });

  it("leaves nothing behind, and only so much where no end is told", async () => {
    const plugin = await load(ALLOW);
    plugin.bind();
    await plugin.call("exec", {}, { agentId: "bound" });
    await plugin.call("exec", {}, chat("bound"));
    await plugin.end(chat("bound"));
    assert.deepEqual([plugin.shared.turns.size, plugin.shared.open.size], [0, 0]);
    for (let i = 0; i < 1100; i++) await plugin.run(chat("free", `r${i}`));
    assert.equal(plugin.shared.turns.size, 1024);
  });

  for (const grants of [true, false]) {
    it(`is ${grants ? "" : "not "}said to be judged by a remit that ${grants ? "knows" : "lacks"} grants`, async () => {
      const plugin = await load(answer(`"version":1,"policy":"abc","grants":${grants}`));
      assert.equal((await plugin.status()).sessions, grants);
    });
  }
});
