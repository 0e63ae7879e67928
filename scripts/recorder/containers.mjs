// Has a release create containers, and works out its recipe from them.
import { execFileSync } from "node:child_process";
import fs from "node:fs";

/** @import { Bundle } from "./bundle.mjs" */
/** @import { Json } from "./store.mjs" */

const root = process.cwd();
const workspace = `${root}/ws`;
const sessionKey = "agent:a:subagent:workboard-default-Card-1";

/** @type {Record<string, Json>} sandbox settings that bring out the differences between recipes */
const samples = {
  rw: {},
  ro: { workspaceAccess: "ro" },
  none: { workspaceAccess: "none" },
  "agent scope": {
    scope: "agent",
    docker: { env: { FAL_KEY: "x" }, binds: [`${workspace}/data:/data:ro`], workdir: "/work/" },
  },
  "shared scope": { scope: "shared", docker: { containerPrefix: `remit-recording-${"long-".repeat(9)}` } },
  "long prefix": { docker: { containerPrefix: `remit-recording-${"long-".repeat(4)}`, pidsLimit: 64, memory: "64m" } },
};

/** Inside a container, OpenClaw translates paths for an engine outside. This engine shares our files. */
function showPlainHost() {
  const { existsSync, readFileSync } = fs;
  Object.assign(fs, {
    existsSync: (/** @type {string} */ file) =>
      !["/.dockerenv", "/run/.containerenv"].includes(file) && existsSync(file),
    readFileSync: (/** @type {string} */ file, /** @type {BufferEncoding} */ options) =>
      ["/proc/self/cgroup", "/proc/self/mountinfo"].includes(file) ? "" : readFileSync(file, options),
  });
}

/** @param {string[]} args */
const docker = (...args) => execFileSync("docker", args, { encoding: "utf8" });

/**
 * Leaves out the fields that are not set.
 * @param {Json} fields
 */
function filled(fields) {
  /** @param {unknown} value */
  const isSet = (value) => value && (typeof value !== "object" || Object.values(value).some((item) => item !== 0));
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => isSet(value)));
}

/**
 * What the engine says of a container, without what changes from run to run.
 * @param {string} name
 */
function inspect(name) {
  const [{ Config, HostConfig, Mounts }] = JSON.parse(docker("inspect", name));
  delete Config.Hostname;
  delete Config.Labels["openclaw.createdAtMs"];
  Config.Env.sort();
  HostConfig.Binds.sort();
  Mounts.sort((/** @type {Json} */ a, /** @type {Json} */ b) => a.Destination.localeCompare(b.Destination));
  return { Config: filled(Config), HostConfig: filled(HostConfig), Mounts: Mounts.map(filled) };
}

/**
 * @param {Bundle} bundle
 * @param {(agent: Json) => Json} roster
 */
export async function recordContainers(bundle, roster) {
  showPlainHost();
  for (const folder of ["skills", ".agents/skills", "data"]) {
    fs.mkdirSync(`${workspace}/${folder}`, { recursive: true });
  }
  /** @type {Json} */
  let hashed = {};
  const watch = await bundle.get("computeSandboxConfigHash", {
    code: `(see) => {
      const hash = computeSandboxConfigHash;
      computeSandboxConfigHash = (input) => (see(input), hash(input));
    }`,
  });
  watch((/** @type {Json} */ input) => (hashed = input));
  const create = await bundle.get("resolveSandboxContext");

  /** @type {Record<string, Json>} */
  const containers = {};
  for (const [title, sample] of Object.entries(samples)) {
    const settings = { user: "7:7", ...sample.docker };
    const sandbox = { mode: "all", scope: "session", workspaceAccess: "rw", ...sample, docker: settings };
    const config = { agents: { defaults: { sandbox }, ...roster({ workspace }) } };
    const { containerName: name } = await create({ config, agentId: "a", sessionKey, workspaceDir: workspace });
    try {
      containers[title] = { sandbox, sessionKey, name, inspect: inspect(name) };
    } finally {
      docker("rm", "--force", "--volumes", name);
    }
  }
  const { Config, HostConfig } = containers.rw.inspect;
  const recipe = {
    createArgsEpoch: Config.Labels["openclaw.createArgsEpoch"] ?? "",
    mountFormatVersion: Number(Config.Labels["openclaw.mountFormatVersion"]),
    init: HostConfig.Init === true,
    workspaceScoped: Config.Labels["openclaw.sessionKey"].includes(":workspace:"),
    managedMounts: "managedMounts" in hashed,
    writableScratch: containers.none.inspect.Mounts[0].RW === true,
    attachments: bundle.has("resolveSubagentSessionAttachmentRootDir"),
    librarySkills: String(await bundle.get("resolveSandboxSession")).includes("librarySelections"),
    podmanRuntime: bundle.sources(/podman/i).join().match(/podman-runtime-v\d+/)?.[0] ?? "",
    secretEnvNames: await secretEnvNames(bundle),
  };
  return { containers, recipe };
}

/**
 * The variables that look secret to the release, though they do not end as a secret does.
 * @param {Bundle} bundle
 */
async function secretEnvNames(bundle) {
  const known = (await bundle.get("listKnownSecretEnvVarNames"))({ env: {} });
  const secretEnding = /(API_KEY|TOKEN|PASSWORD|PRIVATE_KEY|SECRET|_ADMIN_KEY)$/;
  const names = [...known, "AWS_SECRET_ACCESS_KEY", "AWS_SECRET_KEY"].filter((name) => !secretEnding.test(name));
  const epochOf = await bundle.get("resolveDockerEnvPolicyEpoch");
  return [...new Set(names)].filter((name) => epochOf({ [name]: "x" })).sort();
}
