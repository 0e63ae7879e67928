import assert from "node:assert/strict";
import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { ALLOW, load, root } from "./harness.mjs";

// It changes process.argv, and so has a file to itself.
it("provides the manual of the OpenClaw that runs, which may have been started through a link", async () => {
  const installed = join(realpathSync(root), "openclaw");
  mkdirSync(join(installed, "dist"), { recursive: true });
  for (const name of ["openclaw.mjs", "dist/entry.js"]) writeFileSync(join(installed, name), "");
  process.argv[1] = join(root, "launcher");
  symlinkSync(join(installed, "dist/entry.js"), process.argv[1]);

  const plugin = await load(ALLOW, undefined, {});
  const { remit } = await plugin.backends();
  await remit.factory({ sessionKey: "agent:a:main", scopeKey: "", workspaceDir: "/ws", cfg: {} });
  const [{ sandbox }] = await plugin.requests(1);
  const manual = join(installed, "docs");
  assert.deepEqual(sandbox.provided.at(-1), { path: manual, target: manual });
});
