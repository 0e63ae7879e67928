// Has a real OpenClaw release create sandboxes. Each line of stdin is the argument of its
// resolveSandboxContext; each answer is one line on stdout that starts with "answer ".
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";

// Inside a container, OpenClaw looks for that container on the engine, to translate paths. The
// test's engine shares this file system, so the release is shown a plain host.
const { existsSync, readFileSync } = fs;
fs.existsSync = (file) => !["/.dockerenv", "/run/.containerenv"].includes(file) && existsSync(file);
fs.readFileSync = (file, ...rest) =>
  ["/proc/self/cgroup", "/proc/self/mountinfo"].includes(file) ? "" : readFileSync(file, ...rest);

const dist = process.argv[2];
const entry = fs
  .readdirSync(dist)
  .filter((name) => /^context-.*\.m?js$/.test(name))
  .map((name) => path.join(dist, name))
  .find((file) => /^export \{.*resolveSandboxContext[,} ]+(?!as)(\w|;)/m.test(readFileSync(file, "utf8")));
const { resolveSandboxContext } = await import(entry);

for await (const line of readline.createInterface({ input: process.stdin })) {
  const answer = await resolveSandboxContext(JSON.parse(line)).then(
    (context) => ({ name: context.containerName }),
    (error) => ({ error: String(error) }),
  );
  console.log(`answer ${JSON.stringify(answer)}`);
}
process.exit(0);
