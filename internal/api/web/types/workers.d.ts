interface SessionState {
  key: string;
  state: string;
  problem?: string;
  run?: { taskId: string; status: string; observedAt: number };
}
interface CardWorker {
  agent?: string;
  folder?: string;
  newWorktree?: boolean;
  authority: Authority;
  heldBy?: string;
}
interface Outcome {
  cardId: string;
  title: string;
  outcome: string;
  reasons?: Reason[];
  warnings?: Reason[];
  worker?: CardWorker;
  terms?: string;
  waitingFor?: { cause: string; message: string };
  unconfirmed?: boolean;
}
interface Stopped {
  card: Card;
  aborted: boolean;
}
interface TakenBack extends Stopped {
  unreached?: string;
  next?: Outcome;
}
interface CardView {
  terms?: string;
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

interface Results {
  "remit.card.takeBack": TakenBack;
  "remit.card.session": { session: SessionState | null };
  "remit.card.run": Outcome;
  "remit.card.open": { card: Card };
  "remit.card.stop": Stopped;
  "remit.gateway": { available: boolean; version?: string; problem?: string };
  "remit.dispatch": Pass;
  "remit.dispatch.preview": Pass;
}
