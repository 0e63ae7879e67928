import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { answer, load, WORKER } from "./harness.mjs";

/**
 * @import {Config} from "../files/index.js"
 * @import {Run} from "../files/runs.js"
 */

const TIMEOUT = { timeout: 30_000 };
/** It follows each call of exec or write, and watches while the file beside it exists. */
const FOLLOW = `followed=false watching=false
case $line in *'"tool":"exec"'*|*'"tool":"write"'*) followed=true; esac
[ -e "$0.watching" ] && watching=true
${answer(`"version":1,"allow":true,"followed":'$followed',"watching":'$watching'`)}`;
const HELD = `until [ -e "$0.go" ]; do sleep 0.05; done\n${FOLLOW}`;

/** @type {(agentId: string) => Run} */
const chat = (agentId) => ({ agentId, sessionKey: `agent:${agentId}:main`, runId: `run-${agentId}` });
const BOUND = chat("bound");
const FREE = chat("free");

/** @param {string} script @param {Config} [config] */
async function loadBound(script, config) {
  const plugin = await load(script, config, {});
  plugin.bind();
  return {
    ...plugin,
    /** @type {(run: Run, toolName: string, toolCallId: string) => Promise<unknown>} */
    begin: (run, toolName, toolCallId) =>
      plugin.handlers.before_tool_call({ toolName, toolCallId, params: { path: "a", content: "SECRET" } }, run),
    /** @type {(run: Run, toolName: string, toolCallId: string, rest?: object) => Promise<unknown>} */
    finish: (run, toolName, toolCallId, rest) =>
      plugin.handlers.after_tool_call({ toolName, toolCallId, ...rest }, run),
    /** @param {string} name */
    touch: (name) => writeFileSync(`${plugin.binary}.${name}`, ""),
    /** Waits for so many requests, and gives each one's kind and call. @param {number} count */
    heard: async (count) =>
      (await plugin.requests(count)).map(({ ask, call }) => `${ask} ${call?.callId ?? ""}`.trim()),
  };
}

describe("the end of a call", { concurrency: true }, () => {
  for (const run of [BOUND, WORKER]) {
    it(`is told in ${run.sessionKey} only if remit follows it`, TIMEOUT, async () => {
      const plugin = await loadBound(FOLLOW);
      await plugin.run({ ...run, trigger: "cron", jobId: "j" });
      for (const tool of ["send", "write"]) {
        await plugin.begin(run, tool, tool);
        plugin.finish(run, tool, tool, { error: "SECRET" });
      }
      await plugin.end(run);
      assert.deepEqual(await plugin.heard(5), ["run", "call send", "call write", "called write", "end"]);
      const [, call, , called] = await plugin.requests(5);
      assert.deepEqual([call.run.trigger, call.run.jobId], ["cron", "j"]);
      assert.deepEqual([called.run, called.call], [run, { tool: "write", callId: "write", failed: true }]);
      assert.deepEqual([plugin.shared.calls.size, plugin.shared.open.size], [0, 0]);
    });
  }

  it("is written before the hook returns", TIMEOUT, async () => {
    const plugin = await loadBound(FOLLOW);
    await plugin.begin(BOUND, "exec", "1");
    const { child } = plugin.shared;
    const send = child.send;
    let sent = false;
    child.send = (/** @type {unknown[]} */ ...args) => (sent = true) && send(...args);
    plugin.finish(BOUND, "exec", "1");
    assert.equal(sent, true);
  });

  /** @type {[object, object][]} */
  const outcomes = [
    [{ status: "completed", pid: 7 }, { exited: true }],
    [{ status: "running", pid: 7, tail: "SECRET" }, { pid: 7 }],
    [{ status: "running", pid: "7" }, {}],
    [{ status: "failed" }, {}],
    [{ status: "approval-pending" }, { exited: true, deferred: true }],
  ];
  for (const [details, told] of outcomes) {
    it(`says ${JSON.stringify(told)} of a command with ${JSON.stringify(details)}`, TIMEOUT, async () => {
      const plugin = await loadBound(FOLLOW);
      await plugin.begin(BOUND, "exec", "1");
      plugin.finish(BOUND, "exec", "1", { result: { details } });
      assert.deepEqual((await plugin.requests(2))[1].call, { tool: "exec", callId: "1", failed: false, ...told });
    });
  }

  it("waits for its verdict, and the run's end for it, when observe mode has stopped waiting", TIMEOUT, async () => {
    const plugin = await loadBound(HELD.replace('"allow":true', '"allow":false'), { mode: "observe" });
    assert.equal(await plugin.begin(BOUND, "write", "1"), undefined);
    plugin.finish(BOUND, "write", "1");
    await plugin.end(BOUND);
    plugin.touch("go");
    assert.deepEqual(await plugin.heard(3), ["call 1", "called 1", "end"]);
  });

  it("is awaited by a new remit if the old one is killed", TIMEOUT, async () => {
    const plugin = await loadBound(FOLLOW);
    await plugin.begin(BOUND, "exec", "1");
    process.kill(plugin.children()[0], "SIGKILL");
    assert.deepEqual(await plugin.heard(2), ["call 1", "status"]);
    plugin.finish(BOUND, "exec", "1");
    assert.equal((await plugin.heard(3))[2], "called 1");
  });

  it("is found for a scheduled script, as is the script's", TIMEOUT, async () => {
    const plugin = await loadBound(FOLLOW);
    const script = new AbortController();
    const run = { ...BOUND, runId: "cron-trigger:job:1:uuid", abortSignal: script.signal };
    await plugin.begin(run, "write", "1");
    await plugin.begin(run, "exec", "2");
    const { listeners } = await plugin.sdk();
    const [heed] = listeners;
    heed({ type: "tool.execution.started", runId: run.runId, toolName: "exec", toolCallId: "2" });
    heed({ type: "tool.execution.completed", runId: "another", toolName: "exec", toolCallId: "2" });
    heed({ type: "tool.execution.completed", runId: run.runId, toolName: "write", toolCallId: "1" });
    script.abort();
    assert.deepEqual(await plugin.heard(4), ["call 1", "call 2", "called 1", "end"]);
    const [first] = await plugin.requests(1);
    assert.deepEqual([first.run.trigger, first.run.jobId, listeners.size], ["cron", "job:1", 0]);
  });
});

describe("observe mode", { concurrency: true }, () => {
  /** @type {[string, boolean][]} */
  const tools = [["exec", true], ["write", false]];
  for (const [tool, waits] of tools) {
    it(`${waits ? "waits" : "does not wait"} 5 s for the checkpoint of a first ${tool}`, TIMEOUT, async () => {
      const plugin = await loadBound(HELD, { mode: "observe" });
      let passed = false;
      const call = plugin.begin(BOUND, tool, "1").then(() => (passed = true));
      await plugin.requests(1);
      assert.equal(passed, false);
      await sleep(5_000);
      assert.equal(passed, !waits);
      plugin.touch("go");
      await call;
    });
  }
});

describe("the call of an agent that is not bound", { concurrency: true }, () => {
  it("is told only while remit watches, and only if it can write", TIMEOUT, async () => {
    const plugin = await loadBound(FOLLOW);
    await plugin.status();
    /** @param {string} tool @param {string} id */
    async function use(tool, id) {
      assert.equal(await plugin.begin(FREE, tool, id), undefined);
      plugin.finish(FREE, tool, id);
    }
    await use("write", "early");
    plugin.touch("watching");
    await plugin.begin(BOUND, "exec", "1");
    await use("send", "harmless");
    await use("write", "during");
    await plugin.end(FREE);
    assert.deepEqual(await plugin.heard(4), ["status", "call 1", "witness during", "called during"]);
    assert.doesNotMatch(JSON.stringify(await plugin.requests(4)), /SECRET/);
    assert.equal(plugin.shared.unjudged.size, 0);
  });

  it("is told before a recorded call if it began earlier, and closed with its run", TIMEOUT, async () => {
    const plugin = await loadBound(FOLLOW);
    await plugin.begin(FREE, "exec", "long");
    assert.equal(plugin.shared.child, undefined);
    await plugin.begin(BOUND, "exec", "1");
    await plugin.begin(BOUND, "exec", "2");
    await plugin.end(FREE);
    assert.deepEqual(await plugin.heard(4), ["witness long", "call 1", "call 2", "called long"]);
  });

  for (const lives of [true, false]) {
    it(`is ${lives ? "told while" : "forgotten unless"} its background command lives`, TIMEOUT, async (t) => {
      const plugin = await loadBound(FOLLOW);
      const command = spawn("sleep", [lives ? "60" : "0"]);
      t.after(() => command.kill());
      if (!lives) await once(command, "exit");
      await plugin.begin(FREE, "exec", "left");
      plugin.finish(FREE, "exec", "left", { result: { details: { status: "running", pid: command.pid } } });
      await plugin.end(FREE);
      await plugin.begin(BOUND, "exec", "1");
      const want = lives ? ["call 1", "called left", "witness left"] : ["call 1"];
      assert.deepEqual((await plugin.heard(want.length)).sort(), want);
      assert.equal(plugin.shared.unjudged.size, 0);
    });
  }

  it("is told while a recorded call awaits its answer, and goes ahead though remit is silent", TIMEOUT, async () => {
    const plugin = await loadBound(HELD);
    const recorded = plugin.begin(BOUND, "exec", "1");
    await plugin.requests(1);
    assert.equal(await plugin.begin(FREE, "write", "during"), undefined);
    const wentAhead = Date.now();
    plugin.finish(FREE, "write", "during");
    plugin.touch("go");
    assert.equal(await recorded, undefined);
    assert.deepEqual(await plugin.heard(3), ["call 1", "witness during", "called during"]);
    assert.ok((await plugin.requests(3))[1].call.latest <= wentAhead + 20);
  });
});
