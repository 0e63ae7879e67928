// Whether workers can be started from this page.
import { Query, remit, settings } from "./api.js";
import { sentence } from "./format.js";

export const gateway = new Query("remit.gateway");

/** One that has no Workboard answers too, although it starts no worker. */
export const gatewayAnswers = () => Boolean(gateway.value?.available || gateway.value?.version);

const serveToWrite = remit("serve --as operator.write");

export const readOnlyHint = `This page is read-only. Start it with ${serveToWrite} to allow changes.`;

/** Says why nothing can be asked of the Gateway, and is empty if it can. */
export function whyNoWorkers() {
  const { value, error } = gateway;
  if (!settings.writable) return readOnlyHint;
  if (settings.caller.startsWith("agent:"))
    return `An agent starts no workers. Start the page with ${serveToWrite} for that.`;
  if (settings.example) return "Workers need a Gateway, and the example has none.";
  if (value?.available) return "";
  if (!value && !error) return "Looking for the Gateway…";
  if (!error && gatewayAnswers()) return sentence(value?.problem ?? "");
  return `Workers need the Gateway. ${sentence(error || (value?.problem ?? ""))} Refresh once it is up.`;
}
