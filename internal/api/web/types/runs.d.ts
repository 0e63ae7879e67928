interface Calls {
  refused: number;
}
interface Change {
  path: string;
  change: string;
  by?: string;
  also?: string[];
  cannotUndo?: string;
}
interface Commit {
  repository: string;
  id: string;
  branch: string;
}
interface Branch {
  repository: string;
  kind: string;
  name: string;
  change: string;
  from?: string;
  to?: string;
  /** Those between which HEAD was switched. */
  fromBranch?: string;
  toBranch?: string;
  also?: string[];
}
interface Planted {
  code: string;
  path: string;
  what: string;
  suppressed?: string;
}
interface Run {
  id: string;
  runId: string;
  cardId: string;
  title: string;
  agent: string;
  sessionKey: string;
  caller: string;
  trigger: string;
  sentBy?: string;
  job?: string;
  undoes?: string;
  undoneBy: string[];
  undonePartly?: boolean;
  decision: string;
  authority: Authority;
  bounds?: { write: string[]; read: string[] };
  mode: string;
  allow: boolean;
  /** These three are in the words of remit runs. */
  verdict: string;
  holder: string;
  callSummary: string;
  workspace: string;
  startedAt: string;
  endedAt?: string;
  background: boolean;
  hasCheckpoint: boolean;
  revoked?: string;
  calls: Calls;
  changed: Change[];
  /** With a path, how many of the first changes are at it or below it. */
  matched?: number;
  unlisted?: number;
  commits: Commit[];
  branches: Branch[];
  findings: Planted[];
  uncertain: string[];
}
interface Mention {
  id: string;
  runId: string;
  agent: string;
  sessionKey: string;
  startedAt: string;
}
interface Unwatched extends Mention {
  why: string;
}
interface Tally {
  agent: string;
  first: string;
  last: string;
  callSummary: string;
  calls: Calls;
}
interface RunListing {
  runs: Run[];
  more: boolean;
  damaged: number;
  withoutCard: Tally[];
  path?: string;
  unwatched: Unwatched[];
  moreUnwatched?: number;
  others: Mention[];
}

interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  /** Each has its sign and its own line end. */
  lines: string[];
}
interface FileDiff {
  path: string;
  change: string;
  by: string;
  also: string[];
  before: { kind: string; mode: string } | null;
  after: { kind: string; mode: string } | null;
  hidden?: "secret" | "binary" | "gone" | "limit";
  note?: string;
  added: number;
  removed: number;
  hunks: Hunk[];
}

interface Results {
  "remit.runs": RunListing;
  "remit.runs.diff": { files: FileDiff[]; more: boolean };
}
