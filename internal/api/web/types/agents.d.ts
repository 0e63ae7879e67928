interface Settings {
  /** The installation does without Workboard. */
  boardless: boolean;
}

/** Something for the operator to do next. */
interface Step {
  text: string;
  command?: string;
}

/** One thing that an agent has. It has either a path or a text. */
interface Holding {
  label: string;
  path?: string;
  text?: string;
  except?: string[];
  protected?: string[];
  until?: string;
  how?: string;
  noEffect?: boolean;
}
interface AgentAccount {
  id: string;
  standing: string;
  holder: string;
  proviso?: string;
  held: boolean;
  bound: boolean;
  doubt?: string;
  holdings?: Holding[];
  cure?: Step;
}
interface GrantsFinding extends Reason {
  subject: { kind: string; id: string };
}
interface GrantsReport {
  file: string;
  never: { value: string; until?: string }[];
  findings: GrantsFinding[];
  account: { noFile?: string; agents: AgentAccount[]; unenforced?: string[] };
}

interface Results {
  "remit.grants": GrantsReport;
}
