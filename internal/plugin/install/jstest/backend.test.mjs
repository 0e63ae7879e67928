import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { answer, load, root, WORKER } from "./harness.mjs";

const CHAT = { sessionKey: "agent:bound:main", runId: "r", agentId: "bound" };
const PARAMS = {
  sessionKey: CHAT.sessionKey,
  scopeKey: "agent:bound:workspace:1",
  workspaceDir: "/ws",
  skillsWorkspaceDir: "/copied",
  readOnlyResourceMounts: [{ hostPath: "/attached", containerPath: "/openclaw/attachments" }],
  cfg: { workspaceAccess: "rw", docker: { env: { LANG: "C" } } },
};
/** The stand-in runs what is in RUN. */
const SERVES = answer(`"version":1,"allow":true,"confined":true,"standIn":{"RUN":"read x; echo $x; exit 3"}`);
const CALL = { command: "make", env: {}, usePty: false };

/** @param {string} [script] @param {import("../files/index.js").Config} [config] */
async function confined(script = SERVES, config = undefined) {
  const plugin = await load(script, config, {});
  plugin.bind();
  const backend = (await plugin.backends()).remit;
  return { plugin, backend, handle: await backend.factory(PARAMS) };
}

/** @param {number} pid */
function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe("the back end", { concurrency: true }, () => {
  it("is there without a service, and after a reload", async () => {
    const { plugin, backend } = await confined();
    plugin.reload();
    plugin.service.stop();
    assert.notEqual((await plugin.backends()).remit.factory, backend.factory);
    assert.deepEqual((await plugin.status()).backend, { registered: true });
  });

  it("fails the start of a refused card, and of no chat", async () => {
    const { backend } = await confined(answer(`"version":1,"allow":false,"message":"not granted"`));
    await assert.rejects(backend.factory({ ...PARAMS, sessionKey: WORKER.sessionKey }), /not granted/);
    await (await confined()).backend.factory({ ...PARAMS, sessionKey: WORKER.sessionKey });
  });

  it("is said to be missing with no SDK", async () => {
    assert.deepEqual((await (await load(SERVES)).status()).backend, { registered: false });
  });

  it("asks for a ticket with the session and the call, and gives the stand-in nothing else", async () => {
    const { plugin, handle } = await confined();
    const env = { ...handle.env, PATH: `/first:${handle.env.PATH}`, ASKED: "1" };
    const spec = await handle.buildExecSpec({ ...CALL, env, workdir: "/docs" });
    assert.deepEqual([spec.argv[0], Object.keys(spec.env), spec.stdinMode], [plugin.binary, ["RUN"], "pipe-closed"]);
    const [expect, ticket] = await plugin.requests(2);
    assert.deepEqual([expect.ask, expect.sandbox], ["expect", ticket.sandbox]);
    assert.deepEqual(ticket.command, { script: "make", dir: "/docs", env: { LANG: "C", ASKED: "1" }, terminal: false });
    assert.deepEqual(ticket.sandbox, {
      agent: "bound",
      sessionKey: CHAT.sessionKey,
      work: "/ws",
      provided: [
        { path: "/ws/skills", target: "/ws/skills" },
        { path: "/ws/.agents/skills", target: "/ws/.agents/skills" },
        { path: "/ws/.openclaw/sandbox-skills/skills", target: "/copied/skills" },
        { path: "/openclaw/attachments", target: "/attached" },
      ],
    });
    await handle.buildExecSpec({ ...CALL, env: { ...handle.env, PATH: "/own" } });
    assert.equal(JSON.parse(plugin.request()).command.env.PATH, "/own");
  });

  it("gives a terminal to the one command whose call asked for it", async () => {
    const { plugin, handle } = await confined();
    await plugin.call("exec", { command: "make", pty: true }, CHAT);
    const modes = [];
    for (const command of ["ls", "make", "make"]) {
      modes.push((await handle.buildExecSpec({ ...CALL, command })).stdinMode);
    }
    assert.deepEqual(modes, ["pipe-closed", "pipe-open", "pipe-closed"]);
  });

  it("keeps a command off the host in a turn that has no sandbox", async () => {
    const { plugin } = await confined();
    assert.equal(await plugin.call("exec", {}, CHAT), undefined);
    await plugin.end(CHAT);
    assert.deepEqual(await plugin.call("exec", {}, CHAT), { params: { host: "sandbox" } });
    assert.equal(await plugin.call("read", {}, CHAT), undefined);
  });

  for (const mode of ["enforce", "observe"]) {
    it(`lets a turn begin but runs no command without remit in ${mode} mode`, async () => {
      const { handle } = await confined(SERVES, { mode, binary: join(root, "absent") });
      await assert.rejects(handle.buildExecSpec(CALL), /was not run.*remit plugin status/);
      await assert.rejects(handle.runShellCommand({ script: "true", allowFailure: true }), /was not run/);
    });
  }

  it("runs OpenClaw's own scripts through a stand-in", async () => {
    const { handle } = await confined();
    const { stdout, code } = await handle.runShellCommand({ script: "s", stdin: "typed\n", allowFailure: true });
    assert.deepEqual([`${stdout}`, code], ["typed\n", 3]);
    await assert.rejects(handle.runShellCommand({ script: "s" }), { code: 3 });
  });

  it("spares a remit that has failed until its commands have ended", { timeout: 30_000 }, async () => {
    const { plugin, handle } = await confined(`case $line in *'"ask":"call"'*) echo garbled; exec sleep 60; esac
      ${SERVES}`);
    const { finalizeToken } = await handle.buildExecSpec(CALL);
    assert.equal((await plugin.call("exec", {}))?.block, true);
    const [failed] = plugin.children();
    await sleep(300);
    assert.equal(isAlive(failed), true);
    await handle.finalizeExec({ token: finalizeToken });
    while (isAlive(failed)) await sleep(20);
  });

  it("has a session's folders removed when it is pruned or reset, and not when it is compacted", async () => {
    const { plugin, backend, handle } = await confined();
    mkdirSync(join(plugin.stateDir, "remit", "sandboxes"));
    await backend.manager.removeRuntime({ entry: { containerName: handle.runtimeId } });
    for (const reason of ["compaction", "reset"]) await plugin.handlers.session_end({ reason }, CHAT);
    const discarded = (await plugin.requests(3)).filter(({ ask }) => ask === "discard").map(({ sandbox }) => sandbox);
    assert.deepEqual(discarded, Array(2).fill({ agent: "bound", sessionKey: CHAT.sessionKey }));
  });
});
