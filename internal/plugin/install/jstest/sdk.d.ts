// The part of OpenClaw's SDK that index.js uses. A release may lack any of it.
declare module "openclaw/plugin-sdk/plugin-runtime" {
  interface RequestScope {
    client?: { connect?: { scopes?: string[] }; internal?: { syntheticClient?: boolean } };
    pluginRegistry?: { typedHooks: { pluginId: string; hookName: string }[] };
  }
  export const getPluginRuntimeGatewayRequestScope: (() => RequestScope | undefined) | undefined;
  export const getGlobalHookRunner: (() => { hasHooks(name: string): boolean } | null) | undefined;
}
