// What the page reads of the operations' results. Times are Unix milliseconds unless they are strings.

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
interface Verdict {
  heldBy?: string;
  allow: boolean;
  reasons?: Cause[];
  warnings?: Cause[];
  problem?: string;
}

interface CardHead {
  id: string;
  title: string;
  notes?: string;
  status: string;
  priority: string;
  labels: string[];
  agentId?: string;
  updatedAt: number;
}

interface Tile extends CardHead {
  boardId: string;
  scheduledAt?: number;
  archived?: boolean;
  comments?: number;
  diagnostics?: number;
  holds?: Record<string, string>;
  verdict: Verdict;
}

interface Board {
  id: string;
  name?: string;
  archivedAt?: number;
  active: number;
  archived: number;
}
interface BoardView {
  cards: Tile[];
  boards: Board[];
  agents: { id: string; workspace: string }[];
  judgedAs: string;
  problems: string[];
}

interface Entries {
  comments: { id: string; body: string; createdAt: number }[];
  links: { type: string; targetCardId?: string; title?: string; url?: string }[];
  proof: {
    id: string;
    status: string;
    createdAt: number;
    label?: string;
    command?: string;
    url?: string;
    note?: string;
  }[];
  artifacts: { createdAt: number; label?: string; url?: string; path?: string }[];
  attachments: { id: string; fileName: string; byteSize: number; createdAt: number; note?: string }[];
}

interface Card extends CardHead {
  sessionKey?: string;
  runId?: string;
  taskId?: string;
  sourceUrl?: string;
  createdAt: number;
  execution?: { status: string; model?: string; sessionKey?: string };
  events?: { kind: string; at: number; fromStatus?: string; toStatus?: string }[];
  metadata?: Partial<Entries> & {
    automation?: {
      boardId?: string;
      scheduledAt?: number;
      workspace?: { kind: string; path?: string; branch?: string };
    };
    claim?: { ownerId?: string; expiresAt?: number };
    stale?: { reason: string };
    archivedAt?: number;
    failureCount?: number;
    attempts?: { status: string; startedAt: number; endedAt?: number; model?: string; error?: string }[];
    workerLogs?: { level: string; message: string; createdAt: number }[];
  };
}

interface Diagnostic {
  kind: string;
  severity: string;
  title: string;
  detail: string;
  actions: { kind: string; label: string }[];
}

interface Hold {
  kind: string;
  paths: { path: string; writable: boolean; except?: string[] }[];
  network: boolean;
}

interface Decision {
  heldBy?: Hold;
  allow: boolean;
  agent?: string;
  cwd?: string;
  authority: Authority;
  reasons: Reason[];
  warnings: Reason[];
  explanation: {
    stored: Authority | null;
    caller: Authority;
    checks: { code: string; rule: string; result: string }[];
  };
}

interface Mount {
  source: string;
  target: string;
  writable: boolean;
}
interface Sandbox {
  containerName: string;
  configHash: string;
  scopeKey: string;
  image: string;
  user: string;
  mounts: Mount[];
  engine: { endpoint: string; answered: boolean };
  live: { status: string; configHash: string; scopeKey: string; image: string } | null;
  registry: { configHash: string } | null;
  stale: boolean;
  drifted: boolean;
  settings: { name: string; expected: string; live: string }[];
  recreate: string;
  notes: string[];
}

interface CardView {
  card: Card;
  holds: Record<string, string>;
  diagnostics: Diagnostic[];
  linked: { id: string; title: string; status: string; archived?: boolean }[];
  kept: Entries & { count: number };
  judgedAs: string;
  approval?: { state: string; approver: string; reason: string; expiresAt: string; changed: string[] };
  decision?: Decision;
  decisionProblem?: string;
  commands: string[];
  sandbox?: Sandbox;
  dispatchSandbox?: Sandbox;
  sandboxProblem?: string;
}

interface SessionState {
  key: string;
  state: string;
  problem?: string;
  run?: { taskId: string; status: string; observedAt: number };
}
interface Outcome {
  cardId: string;
  title: string;
  outcome: string;
  reasons?: Reason[];
  warnings?: Reason[];
  waitingFor?: { message: string };
  unconfirmed?: boolean;
}
interface Pass {
  outcomes: Outcome[];
  promoted: Card[];
  reclaimed: Card[];
  blocked: Card[];
  gatewayUnavailable?: boolean;
  dryRun?: boolean;
  problem?: string;
}

interface Subject {
  kind: string;
  id: string;
  name?: string;
}
interface Finding {
  code: string;
  severity: string;
  subject: Subject;
  path?: string;
  message: string;
  fix: string;
  suppression?: { reason: string; expires: string };
}
interface Access {
  path: string;
  writable: boolean;
  writableBelow?: boolean;
  except?: string[];
  exceptProtected?: string;
  holder: Subject;
  via: string;
  seen: string;
  route?: { to: Subject; by: string }[];
}
interface Review {
  findings: Finding[];
  access: Access[];
  protected?: Record<string, string[]>;
  evidence: {
    path?: string;
    routes?: string;
    partial: boolean;
    notSeen: string[];
    grants?: { counted: boolean; reason?: string };
  };
}

interface Task {
  taskId: string;
  label?: string;
  task: string;
  runtime: string;
  status: string;
  error?: string;
  progressSummary?: string;
  terminalSummary?: string;
}
interface Flow {
  flowId: string;
  goal: string;
  status: string;
  syncMode: string;
  ownerKey: string;
  controllerId?: string;
  currentStep?: string;
  blockedSummary?: string;
  revision: number;
  updatedAt: number;
  endedAt?: number;
  cancelRequestedAt?: number;
  tasks: Task[];
  taskSummary: { total: number; active: number };
}
interface FlowFinding {
  kind: string;
  severity: string;
  code: string;
  detail: string;
  token: string;
}

interface Recorded {
  id: string;
  paths?: string[];
  time: string;
  cardId: string;
  title: string;
  agent: string;
  caller: string;
  allow: boolean;
  mode: string;
  source: string;
  tool?: string;
  reasons: Cause[];
  warnings?: string[];
}

interface Calls {
  byTool: Record<string, { allowed: number; refused: number }>;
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
  bounds?: { by: string; write: string[]; read: string[] };
  mode: string;
  allow: boolean;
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

interface Held {
  source: string;
  key: string;
  id: string;
  code: string;
  reason: string;
  file: string;
  size: number;
  differences: { field: string; current: string; legacy: string }[];
}
interface HeldStep {
  name: string;
  command: string;
  otherwise?: string;
}

/** The result of each operation that the page calls. */
interface Results {
  "remit.board": BoardView;
  "remit.card": CardView;
  "remit.card.save": { card: Card };
  "remit.card.takeBack": { card: Card; aborted: boolean };
  "remit.card.place": { card: Card };
  "remit.card.session": { session: SessionState | null };
  "remit.card.run": Outcome;
  "remit.card.open": { card: Card };
  "remit.card.stop": { card: Card; aborted: boolean };
  "remit.gateway": { available: boolean; version?: string; problem?: string };
  "remit.dispatch": Pass;
  "remit.dispatch.preview": Pass;
  "remit.audit": Review;
  "remit.decisions": { decisions: Recorded[]; more: boolean; damaged: number };
  "remit.runs": RunListing;
  "remit.runs.diff": { files: FileDiff[]; more: boolean };
  "remit.held": { held: Held[]; steps: HeldStep[] };
  "tasks.flow.list": { flows: Flow[] };
  "tasks.flow.cancel": { applied: boolean; message?: string };
  "tasks.audit": { findings: FlowFinding[]; count: number };
  [method: `workboard.cards.${string}`]: { card: Card };
}

interface Page {
  path: string;
  title: string;
  /** Afresh means that the user has asked, or that the connection is new. */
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
