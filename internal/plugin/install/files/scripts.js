// Finds the ends of a scheduled script and of its calls, for which OpenClaw runs no hook.
// `remit plugin install` writes this file and overwrites any change to it.
import { turnOf } from "./runs.js";

/**
 * @import {HookEvent} from "./call.js"
 * @import {Run} from "./runs.js"
 */

const SCRIPT_RUN = /^cron-trigger:(.+):[^:]+$/;
const CALL_ENDS = ["tool.execution.completed", "tool.execution.error", "tool.execution.blocked"];

/** @param {Run} run */
export const isScript = ({ runId = "" }) => SCRIPT_RUN.test(runId);

/**
 * Comes before each call of a script. Its signal is aborted at the script's end. The diagnostics tell each call's end,
 * unless the operator has turned them off.
 * @param {Run} run
 * @param {{called(event: HookEvent): void, ended(): void}} listener
 */
export async function followScript(run, { called, ended }) {
  const turn = turnOf(run);
  const signal = run.abortSignal;
  if (turn.start || !signal || signal.aborted) return;
  turn.start = { trigger: "cron", jobId: SCRIPT_RUN.exec(run.runId ?? "")?.[1] };
  signal.addEventListener("abort", ended, { once: true });
  const sdk = await import("openclaw/plugin-sdk/diagnostic-runtime").catch(() => undefined);
  if (!sdk?.onInternalDiagnosticEvent || signal.aborted) return;
  const stop = sdk.onInternalDiagnosticEvent(({ type, runId, toolName, toolCallId }) => {
    if (runId === run.runId && CALL_ENDS.includes(type)) called({ toolName, toolCallId });
  });
  signal.addEventListener("abort", stop, { once: true });
}
