// Runs bridge.js against the built remit, with a state directory and no Gateway.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, describe, it } from "node:test";
import { setImmediate, setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { createBridge } from "../files/bridge.js";
import { shared } from "../files/child.js";

const binary = process.env.REMIT_TEST_BINARY ?? fileURLToPath(new URL("../../../../bin/remit", import.meta.url));
const root = realpathSync(mkdtempSync(join(tmpdir(), "remit-bridge-")));
const [home, stateDir, work, lib] = ["home", "state", "work", "lib"].map((name) => join(root, name));
Object.assign(process.env, { HOME: home, DOCKER_HOST: `unix://${root}/none.sock`, OPENCLAW_GATEWAY_PORT: "1" });

/** @param {string} path @param {string} text */
function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** @param {string[]} read */
function grant(read) {
  const agents = { main: { read, write: ["~/notes"] } };
  put(join(stateDir, "remit", "grants.json5"), JSON.stringify({ version: 1, never: [join(work, "never")], agents }));
}

const sandbox = { mode: "all", backend: "remit", scope: "session", workspaceAccess: "rw" };
put(join(stateDir, "openclaw.json"), JSON.stringify({ agents: { defaults: { workspace: work, sandbox } } }));
put(join(work, "a.txt"), "in the workspace");
put(join(work, "never", "key"), "secret");
put(join(lib, "b.txt"), "in a grant");
put(join(home, "notes", "c.txt"), "a note");
put(join(home, "diary"), "secret");
put(join(root, "attached", "d.txt"), "attached");
grant([lib]);

const session = {
  agent: "main",
  sessionKey: "agent:main:main",
  work,
  provided: [{ path: "/openclaw/attachments", target: join(root, "attached") }],
};
/** @type {(binary: string) => any} */
const apiOf = (binary) => ({ pluginConfig: { binary, stateDir }, logger: { warn() {} } });
const bridge = createBridge(apiOf(binary), session);
const text = async (/** @type {string} */ filePath) => String(await bridge.readFile({ filePath }));

after(() => {
  shared.child?.retire();
  rmSync(root, { recursive: true, maxRetries: 5 });
});

describe("the file bridge", { skip: process.platform !== "linux" }, () => {
  it("takes paths as the tools pass them", async () => {
    for (const path of ["a.txt", "@a.txt", "./x/../a.txt", `@${work}/a.txt`]) {
      assert.equal(await text(path), "in the workspace");
    }
    assert.equal(await text("../lib/b.txt"), "in a grant");
    assert.equal(await text("@~/notes/c.txt"), "a note");
    assert.equal(await text("/openclaw/attachments/d.txt"), "attached");
    assert.equal(String(await bridge.readFile({ filePath: "b.txt", cwd: lib })), "in a grant");
    await bridge.writeFile({ filePath: "./@types/x", data: "typed" });
    assert.equal(await text("@@types/x"), "typed");
  });

  it("gives a host path only in the workspace", () => {
    const inWork = join(work, "..x");
    assert.deepEqual(bridge.resolvePath({ filePath: "..x" }), {
      containerPath: inWork,
      relativePath: "..x",
      hostPath: inWork,
    });
    for (const filePath of ["..", "~/diary", "/tmp/x", "/openclaw/attachments/d.txt"]) {
      assert.equal(bridge.resolvePath({ filePath }).hostPath, undefined);
    }
  });

  it("changes files, and fails with the codes that the tools look for", async () => {
    const filePath = "~/notes/new/file";
    assert.equal(await bridge.stat({ filePath }), null);
    assert.equal(await bridge.stat({ filePath: "a.txt/x" }), null);
    await assert.rejects(text(filePath), { code: "ENOENT" });
    await assert.rejects(bridge.writeFile({ filePath, data: "", mkdir: false }), { code: "ENOENT" });
    assert.equal(await bridge.createFileExclusive({ filePath, data: "aGk=", encoding: "base64" }), "created");
    assert.equal(await bridge.createFileExclusive({ filePath, data: "other" }), "exists");
    assert.equal(readFileSync(join(home, "notes/new/file"), "utf8"), "hi");
    assert.equal((await bridge.stat({ filePath }))?.size, 2);
    await assert.rejects(bridge.readFile({ filePath, maxBytes: 1 }), RangeError);

    await bridge.mkdirp({ filePath: "~/notes/new/sub" });
    assert.deepEqual(await bridge.readDirectory({ filePath: "~/notes/new/sub" }), []);
    await bridge.rename({ from: filePath, to: "~/notes/new/moved" });
    assert.deepEqual(await bridge.readDirectory({ filePath: "~/notes/new" }), [
      { name: "moved", isDirectory: false },
      { name: "sub", isDirectory: true },
    ]);
    await bridge.remove({ filePath });
    await assert.rejects(bridge.remove({ filePath, force: false }), { code: "ENOENT" });
    await bridge.remove({ filePath: "~/notes/new", recursive: true });
    assert.ok(!existsSync(join(home, "notes/new")));
  });

  it("says where a read led", async () => {
    symlinkSync("a.txt", join(work, "near"));
    symlinkSync(join(lib, "b.txt"), join(work, "far"));
    const near = await bridge.readFileWithSource({ filePath: "near" });
    assert.deepEqual([near.canonicalPath, near.workspaceRelativePath], [join(work, "a.txt"), "a.txt"]);
    const far = await bridge.readFileWithSource({ filePath: "far" });
    assert.deepEqual([far.canonicalPath, far.workspaceRelativePath], [join(lib, "b.txt"), undefined]);
  });

  it("goes by the grants of the moment", async () => {
    await assert.rejects(text("never/key"), { code: "EACCES" });
    await assert.rejects(text("~/diary"));
    await assert.rejects(bridge.writeFile({ filePath: "../lib/b.txt", data: "" }), /grant main --write \S+b\.txt/);
    grant([]);
    await assert.rejects(text("../lib/b.txt"));
    grant([lib]);
    assert.equal(await text("../lib/b.txt"), "in a grant");
  });

  it("carries a large file beside small ones", async () => {
    const data = randomBytes(40 << 20);
    const small = () => Promise.all(Array.from({ length: 20 }, () => text("a.txt")));
    const [, texts] = await Promise.all([bridge.writeFile({ filePath: "large", data }), small()]);
    assert.deepEqual(new Set(texts), new Set(["in the workspace"]));
    assert.ok(data.equals(await bridge.readFile({ filePath: "large" })));
  });

  it("writes nothing once it is aborted", async () => {
    await assert.rejects(bridge.writeFile({ filePath: "a.txt", data: "", signal: AbortSignal.abort() }));
    const stop = new AbortController();
    const writing = bridge.writeFile({ filePath: "a.txt", data: Buffer.alloc(100 << 20), signal: stop.signal });
    await setImmediate();
    stop.abort();
    await assert.rejects(writing, { name: "AbortError" });
    assert.equal(await text("a.txt"), "in the workspace");
  });

  it("fails without remit, and goes on with the next one", async () => {
    shared.child?.retire();
    while (shared.child) await setTimeout(10);
    const lost = createBridge(apiOf(join(root, "no-remit")), session);
    await assert.rejects(lost.stat({ filePath: "a.txt" }), /remit cannot be asked/);
    await assert.rejects(lost.remove({ filePath: "a.txt" }), /remit cannot be asked/);
    assert.equal(await text("a.txt"), "in the workspace");
  });
});
