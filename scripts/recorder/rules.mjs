// Asks a release's own code for its defaults, its tool names and the way it names itself in a state.
/** @import { Bundle } from "./bundle.mjs" */
/** @import { Json } from "./store.mjs" */

const worker = "agent:a:subagent:w";

/** @param {Bundle} bundle */
export async function recordState(bundle) {
  const { db } = (await bundle.get("openOpenClawStateDatabase"))();
  const row = db.prepare("SELECT app_version, schema_version FROM schema_meta WHERE meta_key = 'primary'").get();
  const agent = (await bundle.get("openOpenClawAgentDatabase"))({ agentId: "a" });
  const agentSchemaVersion = agent.db.prepare("PRAGMA user_version").get().user_version;
  return { appVersion: row.app_version ?? "", schemaVersion: row.schema_version, agentSchemaVersion };
}

/** @param {Bundle} bundle */
export async function recordConfigRules(bundle) {
  const validate = await bundle.get("validateConfigObjectRaw");
  /** @param {Json} agents */
  const accepts = (agents) => validate({ agents }).ok;
  const keyedRoster = accepts({ entries: { a: {} } }) || accepts({ entries: { a: { default: true } } });
  const marked = keyedRoster && !accepts({ entries: { a: {} } }) ? { default: true } : {};
  /** @param {Json} agent */
  const roster = (agent) =>
    keyedRoster ? { entries: { a: { ...agent, ...marked } } } : { list: [{ id: "a", ...agent }] };
  const roleAt = await bundle.get("resolveSubagentRoleForDepth");
  const aliases = Object.entries(await bundle.get("DEFAULT_MODEL_ALIASES"));
  const defaultWorkspace = await bundle.get("resolveDefaultAgentWorkspaceDir", { file: "workspace-default" });
  const sessionScope = bundle.has("resolveSqliteScope") && (await bundle.get("resolveSqliteScope"));
  const agentSchema = bundle.source("OPENCLAW_AGENT_SCHEMA_SQL");
  const defaultModel = { file: "defaults-", code: "DEFAULT_PROVIDER + '/' + DEFAULT_MODEL" };
  const rules = {
    keyedRoster,
    rosterOwnership: accepts({ ownership: "explicit", entries: { a: {}, b: {} } }),
    portableEnv: !accepts({ ...roster({}), defaults: { sandbox: { docker: { env: { "A-B": "x" } } } } }),
    workspaceInState: defaultWorkspace().startsWith(process.env.OPENCLAW_STATE_DIR),
    maxSpawnDepth: [1, 2, 3, 4, 5].find((depth) => roleAt({ depth }) === "leaf"),
    sessionVisibility: (await bundle.get("resolveSessionToolsVisibility"))({}),
    sessionTable: agentSchema.match(/CREATE TABLE IF NOT EXISTS (session_nodes|session_entries)\b/)?.[1] ?? "",
    qualifiesSessions: sessionScope && sessionScope({ agentId: "a", sessionKey: "subagent:w" }).sessionKey === worker,
    nodeCodeMode: (await bundle.get("resolveCodeModeConfig"))({}).executor === "node",
    defaultModel: await bundle.get("DEFAULT_PROVIDER", defaultModel),
    modelAliases: Object.fromEntries(aliases.map(([alias, model]) => [model, alias])),
  };
  return { rules, roster };
}

/**
 * A release without workspace authority has no list of confined tools or backends, and keeps those of its base.
 * @param {Bundle} bundle
 * @param {(agent: Json) => Json} roster
 */
export async function recordToolRules(bundle, roster) {
  const aliases = await bundle.get("TOOL_NAME_ALIASES");
  const profile = await bundle.get("resolveCoreToolProfilePolicy");
  const profiles = Object.keys(await bundle.get("CORE_TOOL_PROFILES"));
  const sandboxPolicy = await bundle.get("resolveSandboxToolPolicyForAgent");
  const subagentPolicy = await bundle.get("resolveSubagentToolPolicyForSession");
  const lifting = { tools: { subagents: { tools: { allow: ["gateway"] } } } };
  const tools = {
    aliases: aliases instanceof Map ? Object.fromEntries(aliases) : aliases,
    groups: await bundle.get("TOOL_GROUPS"),
    profiles: Object.fromEntries(profiles.map((name) => [name, profile(name)?.allow ?? []])),
    workboard: bundle.manifest("workboard").contracts.tools,
    sandboxAllow: await bundle.get("DEFAULT_TOOL_ALLOW"),
    sandboxDeny: await bundle.get("DEFAULT_TOOL_DENY"),
    imageTool: sandboxPolicy({ tools: { sandbox: { tools: { allow: ["read"] } } } }).allow[1],
    subagentDeny: await bundle.get("SUBAGENT_TOOL_DENY_ALWAYS"),
    leafDeny: await bundle.get("SUBAGENT_TOOL_DENY_LEAF"),
    liftableDenial: !subagentPolicy(lifting, worker, { store: {} }).deny.includes("gateway"),
  };
  if (!bundle.has("assertRestrictedWorkboardTarget")) return { tools, workspaceAuthority: false };

  const authority = await bundle.get("resolveSandboxWorkspaceAuthority");
  /** @param {string} backend */
  const confines = (backend) => {
    const sandbox = { mode: "all", scope: "session", backend };
    const config = { agents: roster({ sandbox, tools: { allow: ["read"] } }) };
    return !authority({ config, agentId: "a", sessionKey: worker }).confinementError;
  };
  return {
    tools: {
      ...tools,
      confined: [...(await bundle.get("WORKSPACE_CONFINED_SANDBOX_TOOLS"))],
      workboard: await bundle.get("WORKBOARD_TOOL_NAMES"),
    },
    workspaceAuthority: true,
    backends: ["docker", "podman", "ssh"].filter(confines),
    foldsBackend: confines("Docker"),
  };
}
