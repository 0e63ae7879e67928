// The part of OpenClaw's SDK that the plugin uses. A release may lack any of it.
declare module "openclaw/plugin-sdk/plugin-runtime" {
  interface RequestScope {
    client?: { connect?: { scopes?: string[] }; internal?: { syntheticClient?: boolean } };
    pluginRegistry?: { typedHooks: { pluginId: string; hookName: string }[] };
  }
  export const getPluginRuntimeGatewayRequestScope: (() => RequestScope | undefined) | undefined;
  export const getGlobalHookRunner: (() => { hasHooks(name: string): boolean } | null) | undefined;
}

declare module "openclaw/plugin-sdk/sandbox" {
  type Factory = (params: { sessionKey: string; requireCurrentConfig?: boolean }) => Promise<object>;
  interface Registration {
    factory: (params: any) => Promise<object>;
    manager?: object;
    resolveWorkdir?: Function;
  }
  export function registerSandboxBackend(id: string, registration: Registration): () => void;
  export function getSandboxBackendFactory(id: string): Factory | null;
  export function getSandboxBackendManager(id: string): object | null;
  export const getSandboxBackendWorkdirResolver: ((id: string) => Function | null) | undefined;
}

declare module "openclaw/plugin-sdk/diagnostic-runtime" {
  type Diagnostic = { type: string; runId?: string; toolName?: string; toolCallId?: string };
  export const onInternalDiagnosticEvent: ((listener: (event: Diagnostic) => void) => () => void) | undefined;
}
