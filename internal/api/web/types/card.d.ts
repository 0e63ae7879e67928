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
      workspaceAccess?: Authority;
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
  verdict?: string;
  decisionProblem?: string;
  /** What saving the workspace again would make of the authority. It is there only if that cures a reason. */
  cure?: { authority: Authority; judgedAs: string; cures: string[]; leaves: string[] };
  commands: string[];
  sandbox?: Sandbox;
  dispatchSandbox?: Sandbox;
  sandboxProblem?: string;
}

interface Results {
  "remit.card": CardView;
  "remit.card.lookup": { card?: Card };
  "remit.card.save": { card: Card };
  [method: `workboard.cards.${string}`]: { card: Card };
}
