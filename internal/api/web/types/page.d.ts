// These files have what the page reads of the operations' results. Times are Unix milliseconds unless they are strings.
// Each adds its operations to Results.

type View = import("lit-html").TemplateResult | typeof import("lit-html").nothing | string | View[];

interface Settings {
  caller: string;
  writable: boolean;
  stateDir: string;
  example: boolean;
  statuses: string[];
  priorities: string[];
  templates: { templateId: string; priority: string; labels: string; notes: string }[];
  engines: Record<string, string>;
  maxAttachmentBytes: number;
  shell: { installation: string };
}

interface Cause {
  code: string;
  message: string;
}
interface Reason extends Cause {
  fix: string;
}
interface Authority {
  unrestricted: boolean;
  roots?: string[];
  writable?: boolean;
}

interface Page {
  path: string;
  title: string;
  /** Whether each load has the Gateway's plugin prove itself. */
  asksThePlugin?: boolean;
  /** Afresh means that more than a file may have changed, as after Refresh, a reconnect or a long rest. */
  load(afresh?: boolean): Promise<unknown>;
  view(): View;
}

/** What the server adds to a refusal. */
interface Details {
  /** The card as it is now, after a conflict. */
  card?: Card;
  /** Such as parameter.required, parameter.invalid, card.state or card.absent. */
  code?: string;
  parameter?: string;
  problem?: string;
}
